"""Helpers that several test files use."""

import os
import subprocess
import sys
from pathlib import Path

from spacy_argraph import ArgumentGraph

ROOT = Path(__file__).parent.parent
OFFLINE = {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}


def run(module, *arguments, python=sys.executable, cwd=None, env=None):
    """Run `python -m module` (or `-c code`) in a fresh, offline process and return its output."""
    start = [module] if module == "-c" else ["-m", module]
    done = subprocess.run(
        [str(python), *start, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | OFFLINE | (env or {}),
        timeout=600,
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def sketch(types, links=(), **details):
    """A graph over the words "a b c ...": sketch(["Claim", ...], [(1, 0, "support")])."""
    text = " ".join(chr(ord("a") + i) for i in range(len(types)))
    parts = [(2 * i, 2 * i + 1, *([t] if isinstance(t, str) else t)) for i, t in enumerate(types)]
    return ArgumentGraph.build(text, parts, links, **details)


def texts(components):
    return "".join(c.text for c in components)


def shape(graph):
    """A graph without its offsets and scores."""
    return (
        [(" ".join(c.text.split()), c.label) for c in graph.components],
        [(graph.index(r.source), graph.index(r.target), r.label) for r in graph.relations],
    )


CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    **{"width": 32, "depth": 1, "embed_size": 200, "window_size": 1, "maxout_pieces": 2},
    **{"subword_features": True, "pretrained_vectors": None},
}
