"""Interrupted runs into JSON Lines."""

import errno
import os
import random
import signal
import subprocess
from pathlib import Path

import pytest
import rigged_pipeline

from spacy_argraph.batch import journal

OUT, PARTIAL = Path("out.jsonl"), Path("out.partial.jsonl")
RESUME = "in.jsonl", "-o", OUT, "--resume"


def test_a_killed_run_resumes_with_nothing_lost_or_doubled(parse, write_texts):
    write_texts(30, {3: "", 20: "KILL-ONCE killed"})
    options = ["in.jsonl", "--builder", "discourse", "-o", OUT]
    env = os.environ | {"PYTHONPATH": rigged_pipeline.FOLDER}
    killed = subprocess.run([*rigged_pipeline.COMMAND, *options], env=env)
    assert killed.returncode == -signal.SIGKILL
    assert not OUT.exists() and PARTIAL.read_bytes().count(b"\n") == 20
    assert "use --resume" in parse("in.jsonl", "-o", OUT).err
    run = parse(*RESUME)
    assert (run.status, run.err) == (0, "Wrote 30 documents (1 empty) to out.jsonl.\n")
    assert OUT.read_bytes().decode() == parse("in.jsonl").out
    assert sorted(os.listdir()) == ["in.jsonl", "killed", "out.jsonl"]


@pytest.mark.parametrize("left", [PARTIAL, OUT])
def test_a_file_torn_anywhere_resumes_to_the_same_bytes(parse, write_texts, left):
    write_texts(9, {2: "RAISE now"})
    whole = parse("in.jsonl").out.encode()
    line, pound = whole.index(b"\n"), whole.index("£".encode(), 500)
    cuts = [3, line, line + 1, pound + 1, len(whole), random.Random(0).randrange(len(whole))]
    for cut in cuts:
        OUT.unlink(missing_ok=True)
        left.write_bytes(whole[:cut])
        run = parse(*RESUME)
        assert OUT.read_bytes() == whole and not PARTIAL.exists()
        assert run.status == 1 and "9 documents (1 failed)" in run.err


def test_finished_documents_are_not_parsed_again_and_new_ones_are_added(parse, write_texts):
    write_texts(2)
    parse(*RESUME)
    edited = OUT.read_bytes().replace(b"MajorClaim", b"Thesis")
    OUT.write_bytes(edited)
    write_texts(3)
    assert parse(*RESUME).status == 0
    assert OUT.read_bytes().startswith(edited) and OUT.read_bytes().count(b"MajorClaim") == 1


@pytest.mark.parametrize(
    ("count", "replaced", "options", "message"),
    [
        (5, {1: "Another text."}, [], "line 2: The input or the chosen columns have changed"),
        (2, {}, [], "line 3: The input"),
        (5, {}, ["--keep-column", "id"], "line 1: The input"),
        (5, {}, ["--min-score", "0.5"], "line 1: It was made by"),
        (5, {}, ["--builder", "flat"], "line 1: It was made by"),
    ],
)
def test_a_changed_run_is_refused(parse, write_texts, count, replaced, options, message):
    write_texts(3)
    PARTIAL.write_bytes(before := parse("in.jsonl").out.encode())
    write_texts(count, replaced)
    run = parse(*RESUME, *options)
    assert run.status == 1 and message in run.err and "--force" in run.err
    assert PARTIAL.read_bytes() == before and not OUT.exists()


def test_force_starts_again(parse, write_texts):
    write_texts(2)
    OUT.write_text("old\n")
    PARTIAL.write_text("older\n")
    assert parse("in.jsonl", "-o", OUT, "--force").status == 0
    assert OUT.read_bytes().decode() == parse("in.jsonl").out and not PARTIAL.exists()


def test_an_output_inside_the_input_folder_is_no_input(parse, write_texts):
    write_texts(3)
    whole = parse("in.jsonl").out.encode()
    PARTIAL.write_bytes(whole[:-20])
    assert parse(".", "-o", OUT, "--resume").status == 0 and OUT.read_bytes() == whole


def test_two_runs_cannot_write_one_file(parse, write_texts):
    write_texts(2)
    with journal.claim(OUT, False, inputs=[]):
        assert "Another run is writing out.jsonl" in parse(*RESUME).err


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_an_interrupt_or_a_full_disk_leaves_the_old_output(parse, write_texts, monkeypatch, error):
    def write(graphs, stream, options):
        stream.write('{"id": "d0", "te')
        raise error

    write_texts(2)
    OUT.write_text("old\n")
    monkeypatch.setattr(journal.jsonl, "write", write)
    run = parse("in.jsonl", "-o", OUT, "--force")
    assert run.status != 0 and "--resume continues" in run.err and OUT.read_text() == "old\n"
