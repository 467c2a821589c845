"""What `parse` writes and says, and what it refuses."""

import json
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pytest
import spacy

from spacy_argraph import ArgumentGraph
from spacy_argraph.batch.job import Job
from spacy_argraph.cli.pipeline import load_pipeline

COMMENTS = Path(__file__).parents[2] / "examples" / "comments.csv"


def test_records_equal_the_pipe_and_hold_only_the_chosen_columns(parse):
    run = parse(COMMENTS, "--keep-column", "district")
    assert run.status == 0 and run.err == "Wrote 12 documents (1 empty) to standard output.\n"
    assert [record["id"] for record in run.records] == [f"C-{n:02}" for n in range(1, 13)]
    assert "example.org" not in run.out
    maker = {"name": "spacy-argraph", "version": version("spacy-argraph"), "lang": "en"}
    meta = {"district": "Old Town", "pipeline": maker | {"builder": "discourse"}, "empty": True}
    assert run.records[5]["meta"] == meta
    nlp = load_pipeline(None, "discourse", "en")
    for record in run.records:
        expected = nlp(record["text"])._.argument_graph.to_dict()
        assert all(record[part] == expected[part] for part in ("components", "relations"))


def test_the_default_output_is_a_tree(command):
    run = command("parse", "-", "--builder", "discourse", stdin=b"It is cheap. So we must keep it.")
    assert (run.status, run.err) == (0, "")
    assert run.out.index("keep it") < run.out.index("It is cheap") and "{" not in run.out


def test_min_score_drops_relations_and_keeps_components(parse):
    text = b"SCORE says we should keep it. It is cheap. It is safe."
    [record] = parse("-", "--min-score", "0.8", stdin=text).records
    assert [r["score"] for r in record["relations"]] == [0.8] and len(record["components"]) == 3


def test_failing_documents_keep_their_place(parse, write_texts):
    given = write_texts(4, {1: "RAISE now", 2: "Far too long. " * 10})
    run = parse("in.jsonl", "--max-length", "100", "-o", "out.jsonl")
    records = [json.loads(line) for line in Path("out.jsonl").read_bytes().splitlines()]
    assert [{"id": r["id"], "text": r["text"]} for r in records] == given
    assert [bool(record["components"]) for record in records] == [True, False, False, True]
    assert records[1]["meta"]["error"] == "RuntimeError: the trap sprang"
    assert run.status == 1
    assert run.err.splitlines() == [
        "Document 'd1' failed: RuntimeError: the trap sprang",
        "Document 'd2' failed: The text has 140 characters and the limit is 100: "
        "raise --max-length, or split the text.",
        "Wrote 4 documents (2 failed) to out.jsonl.",
    ]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_malformed_line_is_named_and_finished_work_is_kept(parse, suffix):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    Path("in.jsonl").write_text('{"id": "first", "text": "Keep it."}\n{"text": \n')
    run = parse("in.jsonl", "-o", f"out.{suffix}")
    assert run.status == 1 and "Error: in.jsonl, line 2: This is not valid JSON" in run.err
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", f"out.partial.{suffix}"]
    assert b"first" in Path(f"out.partial.{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["missing.txt"], "There is no file or folder missing.txt"),
        (["sheet.xlsx"], "save it as"),
        (["nothing"], "holds no file that ends in"),
        (["in.jsonl", "--from", "xml"], "choose from text,"),
        (["sheet.xlsx", "--from", "text", "--keep-column", "town"], "have columns"),
        (["in.jsonl", "-o", "in.jsonl", "--force"], "overwrite the input"),
        (["in.jsonl", "-o", "in.jsonl", "--resume"], "overwrite the input"),
        (["in.jsonl", "-o", "old.jsonl"], "use --force"),
        (["in.jsonl", "-o", "old.jsonl", "--resume"], "Cannot resume at old.jsonl, line 1"),
        (["in.jsonl", "-o", "out.csv", "--resume"], "needs a JSON Lines file"),
        (["in.jsonl", "-o", "out.xyz"], "set --format"),
        (["in.jsonl", "--n-process", "0"], "at least 1"),
        (["in.jsonl", "--pipeline", "nothing"], "neither an installed pipeline"),
        (["in.jsonl", "--lang", "de"], "use --builder discourse"),
        (["in.jsonl", "--lang", "zz", "--builder", "discourse"], "cannot load the language"),
        (["in.jsonl", "--builder", "dense", "-o", "out.jsonl"], "density"),
        (["in.jsonl", "--builder", "density", "--lang", "de"], "embeddings"),
    ],
)
def test_refusals_are_one_line_and_touch_nothing(command, write_texts, options, message):
    write_texts(2)
    Path("sheet.xlsx").write_text("cells")
    Path("old.jsonl").write_text("my notes")
    Path("nothing").mkdir()
    before = {path: path.is_file() and path.read_bytes() for path in Path().iterdir()}
    run = command("parse", *options)
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1) and message in run.err
    assert {path: path.is_file() and path.read_bytes() for path in Path().iterdir()} == before


def test_the_progress_bar_needs_a_terminal(parse, write_texts, monkeypatch):
    write_texts(3)
    assert parse("in.jsonl").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    run = parse("in.jsonl")
    assert "0/3" in run.err and len(run.records) == 3


def test_a_saved_pipeline_takes_settings_or_a_builder(parse):
    nlp = spacy.blank("de")
    nlp.add_pipe("sentencizer")
    nlp.meta.update(name="ferry", version="1.2.3")
    nlp.to_disk("plain")
    nlp.add_pipe("argument_graph", name="own", config={"builder": "discourse", "given_spans": "a"})
    nlp.to_disk("saved")
    assert load_pipeline("saved", None, "en", given_spans=None).get_pipe("own").given_spans == "a"
    assert load_pipeline("saved", None, "en", given_spans="b").get_pipe("own").given_spans == "b"
    for name in ("plain", "saved"):
        pipes = load_pipeline(name, "discourse", "en").pipe_names
        assert pipes == ["sentencizer", "argument_graph"]
    [record] = parse("-", "--pipeline", "saved", stdin=b"Ja.").records
    maker = {"name": "de_ferry", "version": "1.2.3", "lang": "de", "builder": "discourse"}
    assert record["meta"]["pipeline"] == maker


def test_a_pipeline_without_the_pipe_gets_the_bundled_parser():
    spacy.blank("en").to_disk("plain")
    assert load_pipeline("plain", None, "en").get_pipe("argument_graph").bundled


def test_new_words_do_not_stay_in_memory():
    job = Job(partial(load_pipeline, None, "discourse", "en"), {})
    before = len(list(job.nlp.vocab)), len(job.nlp.vocab.strings)
    graphs = [job(ArgumentGraph(f"Keep boat{i}. It carries cargo{i}.")) for i in range(50)]
    assert (len(list(job.nlp.vocab)), len(job.nlp.vocab.strings)) == before
    assert [c.text for c in graphs[7].components] == ["Keep boat7.", "It carries cargo7."]


def test_the_command_imports_no_engine_or_reader_before_it_is_needed():
    code = "import sys, spacy_argraph.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "spacy_argraph.cli.parse" in loaded
    assert not loaded & {"ray", "pyarrow", "docx", "pypdf", "sklearn", "onnxruntime"}
