"""Installing and running outside the checkout, in a venv that has no torch."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
from support import ROOT, run

# Parses with every socket refused, and prints the record.
PARSE = """
import socket, sys
def refuse(*_): raise OSError("no network")
socket.socket.connect = socket.getaddrinfo = refuse
import spacy
nlp = spacy.blank("en") if sys.argv[1] == "blank" else spacy.load(sys.argv[1])
if sys.argv[1] == "blank":
    assert not {"onnxruntime", "sklearn", "scipy", "networkx"} & set(sys.modules)
    nlp.add_pipe("argument_graph")
print(nlp(sys.argv[2])._.argument_graph.to_dict())
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the files that the wheel is built from."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "spacy_argraph", folder / "spacy_argraph")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def python(repository, tmp_path_factory):
    """The Python of a new venv, with the base install from a built wheel."""
    folder = tmp_path_factory.mktemp("base")
    run("pip", "wheel", "--no-deps", repository, "--wheel-dir", folder)
    [wheel] = folder.glob("*.whl")
    bundled = [f.file_size for f in zipfile.ZipFile(wheel).filelist if "/bundled/" in f.filename]
    assert 0 < sum(bundled) <= 40_000_000
    run("venv", folder / "venv")
    python = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    run("pip", "install", "--no-compile", wheel, python=python)
    assert not re.search("^torch", run("pip", "list", python=python), re.M)
    return python


def record(nlp, text):
    assert nlp(text)._.argument_relations
    return str(nlp(text)._.argument_graph.to_dict()) + "\n"


def package(pipeline, name, folder):
    run("spacy", "package", pipeline, folder, "--name", name, "--build", "wheel")
    return next(folder.glob("*/dist/*.whl"))


def test_the_wheel_parses_offline(python, bundled, gold, tmp_path):
    text = gold[0].text
    assert run("-c", PARSE, "blank", text, python=python, cwd=tmp_path) == record(bundled, text)


def test_a_missing_extra_is_one_sentence(python, trained, tmp_path):
    command = [python.with_name("spacy-argraph"), "parse", "-", "--pipeline", trained.path]
    done = subprocess.run(command, input="Keep it.", capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert 'pip install ".[train]"' in done.stderr


def test_a_compiled_package_installs_without_torch(python, compiled, gold, tmp_path):
    run("pip", "install", "--no-index", package(compiled, "fast", tmp_path), python=python)
    found = run("-c", PARSE, "en_fast", gold[0].text, python=python, cwd=tmp_path)
    assert found == record(spacy.load(compiled), gold[0].text)


def test_a_trained_package_gives_the_same_graph(trained, gold, tmp_path):
    wheel, site = package(trained.path, "mine", tmp_path), tmp_path / "site"
    metadata = zipfile.ZipFile(wheel).read("en_mine-0.0.0.dist-info/METADATA").decode()
    assert re.search("Requires-Dist: spacy.argraph", metadata)
    run("pip", "install", "--no-deps", "--target", site, wheel)
    found = run("-c", PARSE, "en_mine", gold[0].text, cwd=tmp_path, env={"PYTHONPATH": str(site)})
    assert found == record(spacy.load(trained.path), gold[0].text)


def test_it_installs_from_a_git_url(python, repository, bundled, gold, tmp_path):
    run("pip", "uninstall", "--yes", "spacy-argraph", python=python)
    run("pip", "install", f"git+{repository.as_uri()}", python=python)
    text = gold[0].text
    assert run("-c", PARSE, "blank", text, python=python, cwd=tmp_path) == record(bundled, text)
