"""--n-process."""

from functools import partial
from itertools import count, islice
from pathlib import Path

import pytest

from spacy_argraph import ArgraphError, ArgumentGraph
from spacy_argraph.batch import pool
from spacy_argraph.batch.job import Job
from spacy_argraph.cli.pipeline import load_pipeline


def test_workers_give_the_same_output_up_to_a_malformed_line(parse, write_texts, monkeypatch):
    write_texts(100, {5: "", 40: "RAISE now"})
    with open("in.jsonl", "a") as stream:
        stream.write("{\n")
    alone = parse("in.jsonl")
    monkeypatch.setenv("LOAD_LOG", "loads")
    assert parse("in.jsonl", "--n-process", "2") == alone
    assert len(alone.records) == 100 and "line 101" in alone.err
    loads = Path("loads").read_text().splitlines()
    assert len(loads) == len(set(loads)) and {load.split()[1] for load in loads} == {"1"}


def test_a_text_that_kills_its_worker_fails_alone(parse, write_texts):
    write_texts(5)
    expected = parse("in.jsonl").records
    write_texts(5, {2: "KILL killed"})
    run = parse("in.jsonl", "--n-process", "2")
    records = run.records
    assert "ended its process" in records.pop(2)["meta"]["error"] and run.status == 1
    assert records == expected[:2] + expected[3:]


def test_reading_stays_a_bounded_way_ahead_and_a_bad_pipeline_ends_the_run(parse):
    numbers = count()
    endless = (ArgumentGraph(f"Keep boat {n}.") for n in numbers)
    job = Job(partial(load_pipeline, None, None, "de"), {})
    with pytest.raises(ArgraphError, match="reads English"):
        list(islice(pool.in_processes(endless, job, processes=1, threads=1), 1))
    assert next(numbers) == pool.LOOK_AHEAD * pool.BATCH_SIZE
