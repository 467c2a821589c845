import io
import json
import zipfile

import pytest
from format_samples import FERRY, outline, quick, read_one
from hypothesis import given
from hypothesis import strategies as st

from spacy_argraph import ArgraphError
from spacy_argraph.formats import read_graphs
from spacy_argraph.formats.records import read_records
from spacy_argraph.formats.text import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
KEEP, FARE, BUS = "Keep the ferry", "It costs £20", "The bus costs more"
TEXT = f"{KEEP}.\n{FARE}.\n{BUS}."
UNITS = [(KEEP, "MajorClaim"), (FARE, "Claim"), (BUS, "Premise")]
CHAIN = (UNITS, [(FARE, "attack", KEEP), (BUS, "attack", FARE)])


@quick
@given(st.text('ab £é“”€±\r\n{}"', max_size=40), st.sampled_from(ENCODINGS))
def test_decoding(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_valid_utf8_is_never_taken_for_windows_1252():
    for text in ("The mean was 4.1\xa0±\xa00.3 (P\xa0≤\xa00.05) in both arms.", "§§¶±×÷"):
        assert decode(text.encode()) == text


def test_binary_data_is_refused():
    with pytest.raises(ArgraphError, match=r"x\.bin is not text"):
        decode(bytes(range(256)), "x.bin")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_json_lines_in_any_encoding_with_blank_lines(tmp_path, encoding):
    line = json.dumps(FERRY.to_dict(), ensure_ascii=False)
    (tmp_path / "a.jsonl").write_bytes(f"{line}\r\n\r\n{line}".encode(encoding))
    assert list(read_graphs(tmp_path / "a.jsonl")) == [FERRY, FERRY]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": ', "not valid JSON"),
        ("[1]", "Expected a JSON object"),
        ('{"a":' + "[" * 100_000, "nested"),
        ('{"a":' + "[" * 200 + "]" * 200 + "}", "nested"),
        ('{"text": "\\ud83d"}', "half a character"),
        ('{"n": ' + "9" * 5000 + "}", "too many digits"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_line_is_named_after_the_good_ones_are_read(line, message):
    records = read_records(io.BytesIO(f'{{"a": "\\ud83d\\ude00"}}\n\n{line}\n'.encode()), "in")
    assert next(records) == ("in, line 1", {"a": "😀"})
    with pytest.raises(ArgraphError, match=f"^in, line 3: .*{message}"):
        next(records)


def test_a_link_to_a_missing_component_names_the_document(tmp_path):
    record = FERRY.to_dict() | {"relations": [{"source": 0, "target": 9, "label": "support"}]}
    with pytest.raises(ArgraphError, match=r"line 1 \(document 'ferry'\).*missing component"):
        read_one(tmp_path / "a.jsonl", record)


def annotations(text):
    spans = (
        f"T{i}\t{label} {text.index(unit)} {text.index(unit) + len(unit)}\t{unit}\n"
        for i, (unit, label) in enumerate(UNITS, 1)
    )
    return "".join(spans) + "R1\tattacks Arg1:T3 Arg2:T2\t\nA1\tStance T2 Against\n"


def brat(folder, ann, text=TEXT, encoding="utf-8", **options):
    (folder / "v1.2.txt").write_bytes(text.encode(encoding))
    (folder / "v1.2.ann").write_bytes(ann.encode(encoding))
    return read_one(folder, **options)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("saved", [TEXT, TEXT.replace("\n", "\r\n")])
@pytest.mark.parametrize("counted", [TEXT, TEXT.replace("\n", "\r\n"), "\ufeff" + TEXT])
def test_brat_however_it_was_saved(tmp_path, encoding, saved, counted):
    graph = brat(tmp_path, annotations(counted).replace("\n", "\r\n"), saved, encoding)
    assert (graph.id, graph.text) == ("v1.2", counted)
    assert outline(graph) == (UNITS, [(BUS, "attacks", FARE), (FARE, "attacks", KEEP)])


def test_brat_without_stances(tmp_path):
    graph = brat(tmp_path, annotations(TEXT), stances=False)
    assert outline(graph)[1] == [(BUS, "attacks", FARE)]


def test_brat_split_spans_notes_and_attributes(tmp_path, capsys):
    ann = (
        "T1\tClaim 0 4;9 14\tKeep ferry\nT2\tClaim 25 29;30 38\t£20. The bus \n"
        "#1\tAnnotatorNotes T1\tunsure\nA1\tHedged T1\nA2\tStance T1 For\n"
    )
    assert [c.text for c in brat(tmp_path, ann).components] == [KEEP, "£20.\nThe bus"]
    message = capsys.readouterr().err
    for part in ("notes", "attributes", "stances without a MajorClaim"):
        assert f"{part} left out: 1" in message
    assert "split spans joined across their gaps: 1" in message


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T4\tClaim 3 9\tKeep t", "but the line quotes"),
        ("T4\tClaim 45 99\tore.", "does not lie within"),
        ("T1\tClaim 0 4\tKeep", "defined twice"),
        ("R2\tsupports Arg1:T1 Arg2:T9", "no component T9"),
        ("T4 Claim 0 4 Keep", "not a brat annotation"),
    ],
)
def test_bad_brat_is_refused_with_file_and_line(tmp_path, line, message):
    with pytest.raises(ArgraphError, match=rf"v1\.2\.ann, line 6: .*{message}"):
        brat(tmp_path, annotations(TEXT) + line)


def test_brat_in_an_archive(tmp_path, capsys):
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name in ("c/b", "c/a"):
            archive.writestr(f"{name}.txt", TEXT)
            archive.writestr(f"{name}.ann", annotations(TEXT))
        archive.writestr("__MACOSX/c/._a.ann", b"\0\5")
        archive.writestr("c/unannotated.txt", TEXT)
    assert [g.id for g in read_graphs(tmp_path / "c.zip")] == ["a", "b"]
    assert "files without annotations skipped: 1" in capsys.readouterr().err


def test_cdcp_as_published_and_merged(tmp_path):
    (tmp_path / "7.txt").write_text("A. B. C. D.")
    record = {
        "prop_offsets": [[0, 2], [2, 5], [5, 8], [8, 11]],
        "prop_labels": ["fact", "testimony", "value", "policy"],
        "reasons": [[[2, 2], 3]],
        "evidences": [[[0, 1], 2]],
    }
    graph = read_one(tmp_path / "7.ann.json", record)
    assert graph.id == "7"
    assert outline(graph)[1] == [
        ("C.", "reason", "D."),
        ("A.", "evidence", "C."),
        ("B.", "evidence", "C."),
    ]
    assert outline(read_one(tmp_path, merged=True)) == (
        [("A. B.", "testimony"), ("C.", "value"), ("D.", "policy")],
        [("C.", "reason", "D."), ("A. B.", "evidence", "C."), ("A. B.", "reason", "D.")],
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_markup(tmp_path, newline):
    body = f"[1 M|{KEEP}].\n[2 -1|{FARE}].\n[3 -2|{BUS}]."
    content = f"=== a | a letter\n{body}\n\n=== b | note\nHi."
    (tmp_path / "m.txt").write_bytes(content.replace("\n", newline).encode())
    first, second = read_graphs(tmp_path / "m.txt")
    assert (first.id, first.text, first.meta) == ("a", TEXT, {"genre": "a letter"})
    assert outline(first) == CHAIN
    assert (second.text, second.components) == ("Hi.", ())


def test_markup_with_named_types_and_labels(tmp_path):
    content = "=== a | x\n[1 policy|A.] [2 value reason:1|B.] [3 fact reason:1 evidence:2|C.]"
    assert outline(read_one(tmp_path / "m.txt", content)) == (
        [("A.", "policy"), ("B.", "value"), ("C.", "fact")],
        [("B.", "reason", "A."), ("C.", "reason", "A."), ("C.", "evidence", "B.")],
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[2 m|b]", "bracket"),
        ("[2 fact reason|b]", "bracket"),
        ("[2 fact reason:1 reason:3|b]", "missing"),
        ("[2 fact reason:1 reason:3|b] [3 +2|c]", "cycle"),
        ("[2 +1|b [3 +1|c]]", "bracket"),
        ("[2 1|b]", "bracket"),
        ("[3 +1|b]", "numbered 3"),
        ("[2 +5|b]", "missing"),
        ("[2 +0|b]", "missing"),
        ("[2 +2|b]", "cycle"),
        ("[2 +3|b] [3 -2|c]", "cycle"),
        ("=== c", "header"),
        ("=== a | again", "used twice"),
    ],
)
def test_bad_markup_is_refused_with_file_and_line(tmp_path, line, message):
    with pytest.raises(ArgraphError, match=rf"m\.txt, line 7\b.*{message}"):
        read_one(tmp_path / "m.txt", f"=== a | x\nHi.\n\n=== b | x\n\n[1 M|a]\n{line}\n")


def test_microtext_undercuts_and_linked_premises(tmp_path):
    units = "".join(
        f'<edu id="e{i}">{text}</edu><adu id="a{i}"/>'
        f'<edge id="s{i}" src="e{i}" trg="a{i}" type="seg"/>'
        for i, text in enumerate(["A", "B", "C", "D"])
    )
    edges = "".join(
        f'<edge id="c{i}" src="a{i}" trg="{target}" type="{kind}"/>'
        for i, target, kind in [(1, "a0", "reb"), (2, "c1", "und"), (3, "c2", "add")]
    )
    graph = read_one(tmp_path / "m.xml", f'<arggraph id="m" stance="pro">{units}{edges}</arggraph>')
    assert (graph.text, graph.meta) == ("A B C D", {"stance": "pro"})
    assert outline(graph) == (
        [("A", "MajorClaim"), ("B", "Claim"), ("C", "Premise"), ("D", "Premise")],
        [("B", "attack", "A"), ("C", "attack", "B"), ("D", "attack", "B")],
    )


def aif(statements=(BUS, KEEP, FARE)):
    nodes = dict(zip("bkf", ((text, "I") for text in statements), strict=True))
    nodes |= {"1": ("Default Conflict", "CA"), "2": ("Ad hominem", "CA"), "y": ("Asserting", "YA")}
    return {
        "nodes": [{"nodeID": k, "text": text, "type": kind} for k, (text, kind) in nodes.items()],
        "edges": [{"fromID": a, "toID": b} for a, b in ("f1", "1k", "b2", "21", "yk")],
    }


def test_aif_is_placed_in_its_source_text(tmp_path, capsys):
    (tmp_path / "n.txt").write_bytes(TEXT.encode())
    graph = read_one(tmp_path / "n.json", aif())
    assert (graph.text, outline(graph)) == (TEXT, CHAIN)
    message = capsys.readouterr().err
    assert "scheme names left out: 1; dialogue nodes left out: 1; links to a link moved" in message


def test_reworded_aif_is_laid_out_and_keeps_its_source(tmp_path):
    graph = read_one(tmp_path / "n.json", aif(("Buses cost more", KEEP, FARE)) | {"text": TEXT})
    assert graph.text == f"Buses cost more\n\n{KEEP}\n\n{FARE}"
    assert graph.meta == {"source_text": TEXT}


def test_repeated_and_contained_statements_get_places_of_their_own(tmp_path):
    graph = read_one(
        tmp_path / "n.json", aif(("no", "no", "no way")) | {"text": "no\nway, note: no, no"}
    )
    assert [(c.start_char, c.end_char) for c in graph.components] == [(0, 6), (14, 16), (18, 20)]


def test_separate_roots_are_not_restatements(tmp_path):
    nodes = [
        {"nodeID": key, "text": key, "type": "I" if key.isalpha() else "RA"} for key in "abcd12"
    ]
    edges = [{"fromID": a, "toID": b} for a, b in ("c1", "1a", "d2", "2b")]
    graph = read_one(tmp_path / "n.json", {"nodes": nodes, "edges": edges})
    assert [[s.text for s in graph.supporters(c)] for c in graph.major_claims] == [["c"], ["d"]]


def test_xaif(tmp_path):
    markup = f'<span class="highlighted" id="node1">{KEEP}</span>.<br>It costs &pound;20.<br>{BUS}.'
    graph = read_one(tmp_path / "n.json", {"AIF": aif(), "text": markup})
    assert (graph.text, outline(graph)) == (TEXT, CHAIN)


def test_sadface(tmp_path):
    nodes = [
        {"id": k, "type": "atom", "text": t} for k, t in zip("kfb", (KEEP, FARE, BUS), strict=True)
    ]
    nodes += [{"id": "1", "type": "scheme", "name": "conflict"}, {"id": "2", "type": "conflict"}]
    edges = [{"source_id": a, "target_id": b} for a, b in ("f1", "1k", "b2", "2f")]
    record = {"nodes": nodes, "edges": edges, "metadata": {"core": {"title": "Ferry"}}}
    graph = read_one(tmp_path / "n.json", record)
    assert (outline(graph), graph.meta) == (CHAIN, {"title": "Ferry"})


def test_ova_uses_the_marked_passages(tmp_path, capsys):
    pytest.importorskip("arguebuf")
    nodes = [{"id": i, "type": "I", "text": t} for i, t in enumerate((KEEP, "It is dear", BUS), 1)]
    nodes += [
        {"id": i, "type": "CA", "text": "Default Conflict", "descriptors": {}} for i in (4, 5)
    ]
    nodes += [{"id": 6, "type": "YA", "text": "Asserting"}]
    edges = [
        {"from": {"id": a}, "to": {"id": b}} for a, b in ((2, 4), (4, 1), (3, 5), (5, 2), (6, 1))
    ]
    markup = "<br>".join(
        f'<span id="node{i}">{text}</span>.' for i, (text, _) in enumerate(UNITS, 1)
    )
    record = {"nodes": nodes, "edges": edges, "participants": [], "analysis": {"txt": markup}}
    graph = read_one(tmp_path / "n.json", record)
    assert (graph.text, outline(graph)) == (TEXT, CHAIN)
    assert "reworded statements replaced by their source text: 1" in capsys.readouterr().err


def test_kialo_and_what_arguebuf_makes_of_it(tmp_path):
    ab = pytest.importorskip("arguebuf")
    text = f"Discussion Title: Ferry\n\n1. {KEEP}\n1.1. Con: {FARE}\n1.1.1. Con: {BUS}\n"
    graph = read_one(
        tmp_path / "k.txt", (text + "\nSources:\n[1] A timetable\n").replace("\n", "\r\n")
    )
    assert (outline(graph), graph.meta) == (CHAIN, {"title": "Ferry", "sources": "[1] A timetable"})
    graph = read_one(tmp_path / "k.json", ab.dump.dict(ab.load.kialo(io.StringIO(text))))
    assert [sorted(part) for part in outline(graph)] == [sorted(part) for part in CHAIN]


def test_prodigy_keeps_accepted_answers(tmp_path, capsys):
    keep, fare, bus = (
        {"start": TEXT.index(unit), "end": TEXT.index(unit) + len(unit), "label": label}
        for unit, label in UNITS
    )
    relations = [
        {"head_span": head, "child_span": child, "label": "attack"}
        for head, child in ((fare, keep), (bus | {"label": None}, fare))
    ]
    task = {"text": TEXT, "spans": [keep, fare], "relations": relations, "meta": {"id": 7}}
    lines = (json.dumps(task | {"answer": answer}) for answer in ("reject", "accept", "ignore"))
    graph = read_one(tmp_path / "p.jsonl", "\n".join(lines))
    assert (graph.id, outline(graph)) == ("7", CHAIN)
    assert "not accepted, and skipped: 2" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", '<!DOCTYPE a [<!ENTITY x "y"><!ENTITY z "&x;&x;">]><a>&z;</a>', "entities"),
        ("a.xml", "<arggraph>", "not valid XML"),
        ("a.xml", "<html/>", "Expected the microtexts"),
        ("a.json", '{"nodes":' + "[" * 100_000, "nested"),
        ("a.json", '{"nodes": [{"nodeID": "1"}], "edges": []}', "'type' is missing"),
        ("a.json", '{"nodes": [], "edges": [{"fromID": 1, "toID": 2}]}', "node '1'"),
        ("a.json", '{"nodes": [3], "edges": []}', "not an AIF graph"),
        ("a.spacy", "text", "not a spaCy DocBin"),
        ("a.zip", "text", "cannot be read as a zip"),
        ("a.ann", "", "needs its text"),
        ("a.txt", "Plain text.", "use the parse command"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_files_are_refused_by_name(tmp_path, name, content, message):
    with pytest.raises(ArgraphError, match=message) as error:
        read_one(tmp_path / name, content)
    assert name in str(error.value)
