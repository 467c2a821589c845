"""The commands of docs/comments.md, as they stand there."""

import csv
import re
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]


def table(name):
    with open(name, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_the_commands_do_what_the_page_says(command):
    shutil.copytree(ROOT / "examples", "examples")
    page = (ROOT / "docs" / "comments.md").read_text(encoding="utf-8")
    lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    runs = [command(*shlex.split(line.removeprefix("spacy-argraph "))) for line in lines]
    assert [run.status for run in runs] == [0] * 5, [run.err for run in runs]
    assert "== C-01 ==" in runs[0].out and "+ support" in runs[0].out

    claims = table("claims.csv")
    assert {row["id"] for row in claims} == {f"C-{n:02}" for n in range(1, 13)}
    assert any(row["label"] == "MajorClaim" and "keep" in row["text"] for row in claims)
    assert any(row["relation"] == "support" and row["target_text"] for row in claims)
    assert [(r["district"], r["note"]) for r in claims if r["id"] == "C-06"] == [
        ("Old Town", "empty text")
    ]
    assert table("all-claims.csv") == claims
    for name in ("claims.csv", "comments.html", "graphs.jsonl"):
        written = Path(name).read_text(encoding="utf-8")
        assert "Harbour" in written and "example.org" not in written
