"""The workflows of project.yml and the docs' pages that use them."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import corpora as known
import pytest
import spacy
from support import OFFLINE, ROOT

from spacy_argraph import ArgraphError


def follow(page, folder, replace=()):
    """Run the shell commands of a docs page in a copy of the project, and return their output."""
    for name in ("configs", "scripts", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "project.yml", folder)
    script = "".join(
        re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    )
    for old, new in replace:
        assert old in script
        script = script.replace(old, new)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | OFFLINE | {"PATH": path}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def test_correct_predictions_and_retrain(tiny_encoder, tmp_path):
    quick = f"--vars.encoder {tiny_encoder} --vars.overrides vars.frozen_layers=0"
    follow(
        "retrain.md", tmp_path, [("--vars.corpus corrected", f"--vars.corpus corrected {quick}")]
    )
    assert (tmp_path / "corrected" / "annotation.conf").exists()
    assert json.loads((tmp_path / "metrics" / "small-corrected.json").read_text())["documents"] >= 1
    assert len(list(tmp_path.glob("packages/*/dist/*.whl"))) == 2
    pipe = spacy.load(tmp_path / "training/small-corrected/model-best").get_pipe("argument_graph")
    assert "MajorClaim" in pipe.labels


def test_find_an_essays_unsupported_claims(tmp_path):
    printed = follow("essays.md", tmp_path)
    [shown] = re.findall(r"```text\n(.*?)```", (ROOT / "docs/essays.md").read_text("utf-8"), re.S)
    assert shown in printed
    assert (tmp_path / "feedback.html").exists()


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("essays", [290, 32, 80]),
        ("cdcp-merged", [523, 58, 150]),
        ("abstrct", [350, 50, 100]),
        ("microtexts-de", [91, 10, 11]),
    ],
)
def test_splits(corpora, name, sizes):
    splits = known.load(name, str(corpora))
    assert [len(splits[part]) for part in ("train", "dev", "test")] == sizes
    assert len({graph.id for graphs in splits.values() for graph in graphs}) == sum(sizes)


def test_downloads_are_checked_and_leave_nothing_when_they_fail(tmp_path, monkeypatch, capsys):
    (tmp_path / "site/inner/train").mkdir(parents=True)
    (tmp_path / "site/inner/train/a.txt").write_text("text")
    archive = Path(shutil.make_archive(str(tmp_path / "corpus"), "zip", tmp_path / "site"))
    url, digest = archive.as_uri(), hashlib.sha256(archive.read_bytes()).hexdigest()
    sources = {
        "good": [known.Download(url, {"train": "inner/train"}), known.Download(url, sha256=digest)],
        "changed": [known.Download(url, sha256="0" * 64)],
        "gone": [known.Download(url + ".missing")],
    }
    monkeypatch.setattr(known, "ROOT", tmp_path)
    monkeypatch.setattr(
        known, "SOURCES", {k: known.Source("Research only.", v) for k, v in sources.items()}
    )
    assert (known.fetch("good") / "train/a.txt").read_text() == "text"
    assert "Research only" in capsys.readouterr().err
    for name, message in (("changed", "checksum"), ("gone", "--vars.local")):
        with pytest.raises(ArgraphError, match=message):
            known.fetch(name)
    assert [folder.name for folder in (tmp_path / "assets").iterdir()] == ["good"]
