"""Round trips, and every output opened by the program that consumes it."""

import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
import spacy
from format_samples import (
    AWKWARD,
    EMPTY,
    FERRY,
    HOSTILE,
    graphs,
    make,
    outline,
    quick,
    read_one,
    round_trip,
    spans_and_links,
)
from hypothesis import given
from spacy.training import Corpus

from spacy_argraph import ArgumentGraph, Roles
from spacy_argraph.formats import read_graphs, write_graphs

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def many():
    """Generated graphs, so that a slow consumer starts once for all of them."""
    found = []
    quick(given(graphs())(lambda graph: found.append(graph)))()
    return [
        replace(graph, id=f"g{i:03}") for i, graph in enumerate([*found, FERRY, HOSTILE, EMPTY])
    ]


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize("format", ["jsonl", "spacy", "arguebuf"])
def test_lossless_formats(tmp_path, capsys, many, format):
    if format == "arguebuf":
        pytest.importorskip("arguebuf")
    units = [("a", "Point", None, 0), ("b", "Point", None, 1)]
    own = make(
        units, [(1, 0, "pro")], id="z", roles=Roles.from_dict({"thesis": "Point", "support": "pro"})
    )
    again = round_trip([*many, own], tmp_path, format)
    assert again == [*many, own]
    assert [c.text for c in again[-1].supporters(again[-1].components[0])] == ["b"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("format", ["brat", "aif"])
def test_lossy_formats_keep_spans_and_links(tmp_path, many, format):
    again = round_trip(many, tmp_path, format)
    assert [spans_and_links(g) for g in again] == [spans_and_links(g) for g in many]


@pytest.mark.parametrize(
    ("format", "losses"),
    [
        ("brat", "scores left out: 8; meta fields left out: 1"),
        ("aif", "offsets left out: 5; scores left out: 8; meta fields left out: 1"),
        ("dot", "offsets left out: 5; unmarked texts left out: 1; meta fields left out: 1"),
        ("argdown", "unmarked texts left out: 1; meta fields left out: 1; scores left out: 3"),
    ],
)
def test_losses_are_counted(tmp_path, capsys, format, losses):
    write_graphs([FERRY], tmp_path / "out", format)
    assert capsys.readouterr().err == f"Writing {format}: {losses}.\n"


def test_spacy_output_is_a_training_corpus(tmp_path):
    write_graphs([FERRY], tmp_path / "a.spacy")
    (example,) = Corpus(tmp_path / "a.spacy")(spacy.blank("en"))
    assert outline(example.reference._.argument_graph) == outline(FERRY)


def test_brat_configuration_declares_every_label(tmp_path):
    graph = make([("a\nb", "Main point"), ("c", "fact")], [(1, 0, "reason")])
    write_graphs([graph], tmp_path, "brat")
    assert (tmp_path / "doc.ann").read_text() == (
        "T1\tMain_point 0 1;2 3\ta b\nT2\tfact 5 6\tc\nR1\treason Arg1:T2 Arg2:T1\t\n"
    )
    assert (tmp_path / "annotation.conf").read_text() == (
        "[entities]\nMain_point\nfact\n\n[relations]\nreason\tArg1:<ENTITY>, Arg2:<ENTITY>\n\n"
        "[events]\n\n[attributes]\n"
    )


def test_html_is_the_viewer(tmp_path):
    write_graphs([FERRY, HOSTILE], tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "Keep the ferry" in page
    assert AWKWARD[0] not in page


def test_tree(capsys):
    write_graphs([FERRY, EMPTY, replace(EMPTY, text="Hello.", id=None)])
    assert capsys.readouterr().out == (
        "== ferry ==\n"
        "town: Skye\n"
        "[3] MajorClaim 0.97: Keep the ferry\n"
        "  = restated [5] MajorClaim 0.60: The ferry must stay\n"
        "  - attack 0.75 [1] Claim 0.80: The ferry loses money\n"
        "    - attack 0.50 [2] Premise 0.70: So does every road\n"
        "  + support 0.95 [4] Claim 0.91: It is the only way to the café\n"
        "\n== empty ==\n(empty text)\n"
        "\n== document 3 ==\n(no argument found)\n"
    )


def test_tree_shows_every_component_and_relation_once(capsys, many):
    for graph in many:
        write_graphs([graph])
        out = capsys.readouterr().out
        numbers = re.findall(r"^[^[\n]*\[(\d+)\] (?:MajorClaim|Claim|Premise)", out, flags=re.M)
        assert sorted(map(int, numbers)) == list(range(1, len(graph.components) + 1))
        links = re.findall(r"^ +[-+*] (\w+)", out, flags=re.M)
        assert sorted(links) == sorted(r.label for r in graph.relations)


def test_tree_keeps_escape_codes_from_the_terminal(capsys):
    write_graphs([make([("a\x1b[2Jb", "Claim")], id="\x9b", meta={"k": "\x07"})])
    assert capsys.readouterr().out.replace("\n", "").isprintable()


@pytest.mark.parametrize("format", ["tree", "csv", "dot", "argdown", "graphml", "aif"])
def test_a_chain_5000_deep_gives_output_of_linear_size(capsys, format):
    units = [(f"unit{i}", "Premise") for i in range(5000)]
    write_graphs([make(units, [(i + 1, i, "support") for i in range(4999)])], None, format)
    out = capsys.readouterr().out
    assert len(set(re.findall(r"unit\d+", out))) == 5000
    assert len(out) < 5000 * 600
    if format == "tree":
        assert out.endswith("+ support to [4999] [5000] Premise: unit4999\n")


def table(tmp_path, documents):
    write_graphs(documents, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_csv(tmp_path):
    fork = make([("a", "fact"), ("b", "value"), ("c", "value")], [(0, 1, "reason"), (0, 2, "link")])
    rows = table(tmp_path, [FERRY, replace(EMPTY, meta={"text": "late", "n": -3}), fork])
    assert len(rows) == 9
    assert rows[3] == {
        "id": "ferry",
        "component": "4",
        "label": "Claim",
        "score": "0.91",
        "text": "It is the only way to the café",
        "start": "59",
        "end": "89",
        "restates": "",
        "relation": "support",
        "relation_score": "0.95",
        "target": "3",
        "target_text": "Keep the ferry",
        "note": "",
        "town": "Skye",
        "meta.text": "",
        "n": "",
    }
    assert rows[4]["restates"] == "3"
    filled = {key: value for key, value in rows[5].items() if value}
    assert filled == {"id": "empty", "note": "empty text", "meta.text": "late", "n": "-3"}
    assert (rows[6]["relation"], rows[6]["target"]) == ("reason | link", "2 | 3")


def test_csv_cells_are_never_formulas(tmp_path, many):
    rows = table(tmp_path, [*many, make([("=1", "@a")], id="+b", meta={"=k": " -c"})])
    cells = [cell for row in rows for cell in (*row, *row.values())]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    texts = [row["text"] for row in rows[:-1] if row["component"]]
    originals = [c.text for graph in many for c in graph.components]
    assert all(a in (b, f"'{b}") for a, b in zip(texts, originals, strict=True))


def test_networkx_reads_everything_back_from_graphml(tmp_path, many):
    write_graphs(many, tmp_path / "a.graphml")
    loaded = nx.read_graphml(tmp_path / "a.graphml", node_type=int, force_multigraph=True)
    components = [(g.id, c) for g in many for c in g.components]
    assert [
        (n["document"], n["text"], n["start_char"], n.get("score")) for n in loaded.nodes.values()
    ] == [(name, c.text.replace("\x0c", "\ufffd"), c.start_char, c.score) for name, c in components]
    assert sorted(loaded.edges(data="label")) == sorted(
        (components.index((g.id, r.source)), components.index((g.id, r.target)), r.label)
        for g in many
        for r in g.relations
    )
    assert [d["text"] for d in json.loads(loaded.graph["documents"])] == [g.text for g in many]


@pytest.mark.parametrize("format", ["aif", "arguebuf"])
def test_arguebuf_opens_the_output(tmp_path, format):
    ab = pytest.importorskip("arguebuf")
    write_graphs([FERRY], tmp_path / "a.json", format)
    loaded = ab.load.file(tmp_path / "a.json")
    assert {n.plain_text for n in loaded.atom_nodes.values()} == {c.text for c in FERRY.components}
    kinds = sorted(type(n.scheme).__name__ for n in loaded.scheme_nodes.values())
    assert (kinds, len(loaded.edges)) == (["Attack", "Attack", "Support"], 6)


def test_an_edit_made_with_arguebuf_is_read(tmp_path):
    ab = pytest.importorskip("arguebuf")
    write_graphs([FERRY], tmp_path / "a.json", "arguebuf")
    loaded = ab.load.file(tmp_path / "a.json")
    assert loaded.major_claim.plain_text == "Keep the ferry"
    loaded.scheme_nodes["r1"].scheme = ab.Support.DEFAULT
    graph = read_one(tmp_path / "b.json", ab.dump.dict(loaded))
    assert graph.components == FERRY.components
    assert [c.text for c in graph.attackers(graph.major_claim)] == []


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_the_text_as_written(tmp_path, many):
    documents = [*many, HOSTILE, make([("long " * 5000, "Claim")])]
    write_graphs(documents, tmp_path / "a.dot")
    drawn = subprocess.run(["dot", "-Tsvg", tmp_path / "a.dot"], capture_output=True, check=True)
    assert drawn.stderr == b""
    for graph, svg in zip(documents, drawn.stdout.split(b"<?xml")[1:], strict=True):
        root = ElementTree.fromstring(b"<?xml" + svg)
        words = flat(" ".join(text.text for text in root.findall(".//{*}text")))
        assert all(flat(part) in words for part in (graph.id, *(c.text for c in graph.components)))
        assert len(root.findall(".//{*}g[@class='edge']")) == len(graph.relations)
        assert len(root.findall(".//{*}g[@class='node']")) == len(
            set(map(graph.node, graph.components))
        )


def check_argdown(documents, folder):
    if not (shutil.which("node") and (HERE / "node_modules").is_dir()):
        pytest.skip("needs node and the Argdown parser: run npm ci in tests/formats")
    write_graphs(documents, folder / "a.argdown")
    with (folder / "a.argdown").open("rb") as stream:
        parsed = json.loads(
            subprocess.check_output(["node", HERE / "parse_argdown.js"], stdin=stream)
        )

    def title(number, graph, component):
        return f"{component.label} {number}.{graph.index(graph.node(component)) + 1}"

    numbered = list(enumerate(documents, 1))
    assert parsed["errors"] == []
    assert parsed["sections"] == [g.id for g in documents]
    assert {
        (name, text, data["start"], marks) for name, text, data, marks in parsed["statements"]
    } == {
        (title(n, g, c), flat(c.text), c.start_char, 0) for n, g in numbered for c in g.components
    }
    assert set(map(tuple, parsed["relations"])) == {
        (title(n, g, r.source), role, title(n, g, r.target))
        for n, g in numbered
        for r in g.relations
        if (role := g.roles.of_relation(r.label)) in ("support", "attack")
        and g.node(r.source) != g.node(r.target)
    }


def test_the_argdown_parser_reads_the_text_as_written(tmp_path, many):
    endings = [make([(text[:cut], "Claim")]) for text in AWKWARD for cut in range(1, len(text))]
    check_argdown([*many, HOSTILE, *endings, EMPTY], tmp_path)


def test_the_argdown_parser_reads_the_corpora(tmp_path, corpora):
    names = ("cdcp/test", "abstrct/test", "microtexts/de", "aifdb")
    check_argdown([g for name in names for g in read_graphs(corpora / name)], tmp_path)


@pytest.mark.parametrize("format", ["tree", "csv", "html"])
def test_a_failed_document_is_not_shown_as_free_of_argument(format, capsys):
    write_graphs([ArgumentGraph("Keep it.", meta={"error": "Too long."})], format=format)
    shown = capsys.readouterr().out.lower()
    assert "not parsed" in shown and "no argument found" not in shown
