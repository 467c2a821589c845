import io
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import rigged_pipeline

from spacy_argraph.cli import main


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys, monkeypatch):
    """Run `spacy-argraph` in this process."""

    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        with pytest.raises(SystemExit) as ended:
            main([str(arg) for arg in args])
        return Run(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def parse(command, monkeypatch):
    """Run `parse` with the discourse builder and the traps, printing JSON Lines without -o."""
    monkeypatch.setattr(rigged_pipeline.PARSE, "load_pipeline", rigged_pipeline.load)
    for library in ("OMP", "OPENBLAS", "MKL"):  # a pool sets these, and they are put back after
        monkeypatch.setenv(f"{library}_NUM_THREADS", "1")

    def run(*args, **streams):
        format = [] if "-o" in args else ["--format", "jsonl"]
        return command("parse", "--builder", "discourse", *format, *args, **streams)

    return run


@pytest.fixture
def write_texts():
    """Write in.jsonl with `count` different texts under repeating ids, and some texts replaced."""

    def write(count, replaced=()):
        texts = {i: f"We should keep ferry {i}. It is cheap, as £{i} shows." for i in range(count)}
        records = [{"id": f"d{i % 7}", "text": t} for i, t in (texts | dict(replaced)).items()]
        Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        return records

    return write
