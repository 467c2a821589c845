"""A pipeline that misbehaves on cue. Worker processes import it, so it is not in conftest.py."""

import os
import signal
import sys
from dataclasses import replace
from pathlib import Path

from spacy.language import Language

from spacy_argraph import cli, get_graph, set_graph
from spacy_argraph.cli.pipeline import load_pipeline

PARSE = sys.modules["spacy_argraph.cli.parse"]
COMMAND = [sys.executable, "-c", "import rigged_pipeline; rigged_pipeline.main()", "parse"]
FOLDER = str(Path(__file__).parent)


@Language.component("trap")
def trap(doc):
    cue, _, rest = doc.text.partition(" ")
    if cue == "RAISE":
        raise RuntimeError("the trap\nsprang")
    if cue == "KILL" or (cue == "KILL-ONCE" and not Path(rest).exists()):
        Path(rest).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    if cue == "SCORE":
        graph = get_graph(doc)
        components = {c: replace(c, score=0.1) for c in graph.components}
        relations = tuple(
            replace(r, source=components[r.source], target=components[r.target], score=score)
            for r, score in zip(graph.relations, (0.4, 0.8), strict=True)
        )
        set_graph(doc, replace(graph, components=tuple(components.values()), relations=relations))
    return doc


def load(*args, **settings):
    if "LOAD_LOG" in os.environ:
        with open(os.environ["LOAD_LOG"], "a") as log:
            print(os.getpid(), settings["threads"], file=log)
    nlp = load_pipeline(*args, **settings)
    nlp.add_pipe("trap")
    return nlp


def main():
    PARSE.load_pipeline = load
    cli.main()
