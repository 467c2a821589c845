"""The command, and what it does to the files around it."""

import errno
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from format_samples import FERRY, outline, read_one

from spacy_argraph import ArgraphError
from spacy_argraph.cli import main
from spacy_argraph.formats import jsonl, read_graphs, write_graphs

LINE = json.dumps(FERRY.to_dict()) + "\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text(LINE)


@pytest.fixture
def convert(capsys):
    def run(arguments):
        with pytest.raises(SystemExit) as stop:
            main(["convert", *shlex.split(arguments)])
        return stop.value.code, capsys.readouterr().err

    return run


def files():
    return sorted(path.as_posix() for path in Path().rglob("*"))


def test_the_suffix_chooses_the_format(convert):
    assert convert("in.jsonl new/a.spacy --lang de") == (0, "Wrote 1 document to new/a.spacy.\n")
    assert read_one(Path("new/a.spacy")) == FERRY


def test_the_documented_correction_loop(convert):
    page = (Path(__file__).parents[2] / "docs" / "formats.md").read_text()
    out, back = re.findall(r"^spacy-argraph convert (.*corrections.*)$", page, flags=re.M)
    Path("in.jsonl").rename("predictions.jsonl")
    assert convert(out)[0] == 0
    ann = Path("corrections/ferry.ann")
    ann.write_bytes(ann.read_bytes().replace(b"R1\tattack", b"R1\tsupport"))
    assert convert(back)[0] == 0
    assert [r.label for r in read_one(Path("train.spacy")).relations] == [
        "support",
        "attack",
        "support",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("none.jsonl a.csv", "no file or folder none.jsonl"),
        ("in.jsonl a.xyz", "implies no format"),
        ("in.jsonl a --format xyz", "Cannot write 'xyz'"),
        ("in.jsonl a.csv --from xyz", "Cannot read 'xyz'"),
        ("in.jsonl a.csv --merged", "Only CDCP"),
        ("in.jsonl a.spacy --lang zz", "no tokenizer for 'zz'"),
        ("in.jsonl - --format brat", "give an output folder"),
        ("in.jsonl in.jsonl --force", "overwrite the input"),
        ("in.jsonl . --format brat --force", "overwrite the input"),
        (". in.jsonl --force", "overwrite the input"),
        ("in.jsonl in.jsonl/a.csv", "in.jsonl"),
    ],
)
def test_mistakes_get_one_sentence_and_change_nothing(convert, arguments, message):
    status, error = convert(arguments)
    assert (status, error.count("\n")) == (1, 1)
    assert message in error
    assert (files(), Path("in.jsonl").read_text()) == (["in.jsonl"], LINE)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_under_another_name_is_safe(convert, link):
    link("in.jsonl", "other.csv")
    assert "overwrite the input" in convert("in.jsonl other.csv --force")[1]


def test_an_existing_output_needs_force(convert):
    Path("a.jsonl").write_text("mine")
    assert "--force" in convert("in.jsonl a.jsonl")[1]
    assert Path("a.jsonl").read_text() == "mine"
    assert convert("in.jsonl a.jsonl --force")[0] == 0
    assert read_one(Path("a.jsonl")) == FERRY


def test_force_keeps_a_folders_other_files(convert):
    Path("out").mkdir()
    Path("out/notes.md").write_text("mine")
    assert convert("in.jsonl out --format dot")[0] == 1
    assert convert("in.jsonl out --format dot --force")[0] == 0
    assert files() == ["in.jsonl", "out", "out/ferry.dot", "out/notes.md"]


@pytest.mark.parametrize("suffix", ["jsonl", "spacy"])
def test_a_malformed_line_keeps_what_was_finished(convert, suffix):
    Path("in.jsonl").write_text(LINE * 2 + "{oops\n" + LINE)
    status, error = convert(f"in.jsonl out.{suffix}")
    assert status == 1
    assert "in.jsonl, line 3" in error
    assert f"out.partial.{suffix}" in error
    assert files() == ["in.jsonl", f"out.partial.{suffix}"]
    assert list(read_graphs(f"out.partial.{suffix}")) == [FERRY, FERRY]
    convert(f"in.jsonl out.{suffix}")
    assert f"out.partial2.{suffix}" in files()


@pytest.mark.parametrize(
    ("failure", "expected"),
    [
        (KeyboardInterrupt(), (130, "")),
        (OSError(errno.ENOSPC, "No space left"), (1, "Error: a.jsonl: No space left.\n")),
    ],
)
def test_a_failure_while_writing_leaves_the_old_output(convert, monkeypatch, failure, expected):
    def write(graphs, stream, options):
        stream.write('{"half": ')
        raise failure

    Path("a.jsonl").write_text("old")
    monkeypatch.setattr(jsonl, "write", write)
    assert convert("in.jsonl a.jsonl --force") == expected
    assert (files(), Path("a.jsonl").read_text()) == (["a.jsonl", "in.jsonl"], "old")


def test_an_interrupted_run_keeps_what_was_finished():
    def interrupted():
        yield FERRY
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_graphs(interrupted(), "out", "brat")
    assert not Path("out").exists()
    assert outline(read_one(Path("out.partial"))) == outline(FERRY)


@pytest.mark.parametrize("format", ["brat", "aif"])
def test_every_id_gets_a_file_of_its_own_inside_the_folder(format):
    ids = [
        "../x",
        "..\\x",
        "/x",
        "..",
        ".x",
        "a",
        "A",
        "a",
        "a-2",
        None,
        "NUL",
        "é" * 400,
        "b.ann",
        "\0",
    ]
    write_graphs([replace(FERRY, id=name) for name in ids], "deep/out", format)
    assert {Path(name).parent.as_posix() for name in files()} == {".", "deep", "deep/out"}
    assert sorted(os.listdir()) + os.listdir("deep") == ["deep", "in.jsonl", "out"]
    assert len(list(read_graphs("deep/out"))) == len(ids)


def test_many_documents_do_not_fit_one_aif_file():
    with pytest.raises(ArgraphError, match="give an output folder"):
        write_graphs([FERRY, FERRY], "a.json", "aif")
    assert files() == ["in.jsonl"]


@pytest.mark.parametrize("format", ["jsonl", "tree", "dot", "argdown"])
def test_a_document_is_written_before_the_next_is_read(capsys, format):
    def source():
        yield FERRY
        assert "Keep the ferry" in capsys.readouterr().out
        yield FERRY

    assert write_graphs(source(), None, format) == 2


def test_a_missing_extra_is_one_sentence(convert, monkeypatch):
    monkeypatch.delitem(sys.modules, "spacy_argraph.formats.arguebuf", raising=False)
    monkeypatch.setitem(sys.modules, "arguebuf", None)
    status, error = convert("in.jsonl out --format arguebuf")
    assert status == 1
    assert 'pip install ".[formats]"' in error


def test_a_closed_pipe_ends_quietly():
    Path("in.jsonl").write_text(LINE * 2000)
    command = [sys.executable, "-c", "from spacy_argraph.cli import main; main()"]
    with subprocess.Popen(
        [*command, "convert", "in.jsonl", "-", "--format", "jsonl"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    ) as process:
        assert json.loads(process.stdout.readline().decode()) == FERRY.to_dict()
        process.stdout.close()
        assert process.stderr.read() == b""
