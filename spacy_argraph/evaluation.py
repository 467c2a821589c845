"""Running any engine over gold graphs, and summing up how it did."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from statistics import quantiles
from typing import Any

from spacy.language import Language

from .annotations import COMPONENTS, detached, to_doc
from .errors import ArgraphError
from .graph import ArgumentGraph
from .metrics import Tally, given_scores, raw_scores, tally_pairs
from .pipes.parser import Parser
from .tree_metrics import tree_metrics


def predict_raw(nlp: Language, gold: Sequence[ArgumentGraph]) -> list[ArgumentGraph]:
    """The pipeline's graphs for the gold texts."""
    with _engine(nlp, given_spans=None):
        docs = zip(nlp.pipe(graph.text for graph in gold), gold, strict=True)
        return [replace(detached(doc._.argument_graph), id=graph.id) for doc, graph in docs]


def predict_given(nlp: Language, gold: Sequence[ArgumentGraph]) -> list[ArgumentGraph]:
    """The pipeline's graphs over the gold components."""
    docs = (to_doc(nlp, graph) for graph in gold)
    with _engine(nlp, given_spans=COMPONENTS) as engine:
        if isinstance(engine, Parser):
            prepared = nlp.pipe(docs, disable=[engine.name])  # type: ignore[attr-defined]
            return [engine.on_gold_spans(*pair) for pair in zip(prepared, gold, strict=True)]
        return [replace(detached(doc._.argument_graph), meta={}) for doc in nlp.pipe(docs)]


def has_gold_spans(gold: Sequence[ArgumentGraph], predicted: Sequence[ArgumentGraph]) -> bool:
    def places(graphs: Sequence[ArgumentGraph]) -> list[list[tuple[int, int]]]:
        return [[(c.start_char, c.end_char) for c in graph.components] for graph in graphs]

    return places(gold) == places(predicted)


def summarize(
    gold: Sequence[ArgumentGraph],
    predicted: Sequence[ArgumentGraph],
    *,
    given: bool,
    overlap: bool = False,
    resamples: int = 0,
    seconds: float | None = None,
) -> dict[str, Any]:
    """All scores. With `resamples`, `NAME_interval` is each F1's 95% bootstrap interval."""
    tallies = tally_pairs(list(zip(gold, predicted, strict=True)), overlap=overlap)
    score = given_scores if given else raw_scores
    scores = score(Tally.total(tallies))
    if resamples:
        scores |= _intervals(tallies, score, resamples)
    if given:
        trees = tree_metrics(gold, predicted, seconds=seconds)
        scores |= {f"tree_{name}": value for name, value in trees.items()}
    return scores


def _intervals(
    tallies: list[Tally], score: Callable[[Tally], dict[str, Any]], resamples: int
) -> dict[str, list[float]]:
    random, counts = Random(0), [Tally(tally.counts) for tally in tallies]
    runs = [score(Tally.total(random.choices(counts, k=len(counts)))) for _ in range(resamples + 1)]
    return {
        f"{name}_interval": quantiles([run[name] for run in runs], n=40, method="inclusive")[::38]
        for name in runs[0]
        if name.endswith("_f")
    }


@contextmanager
def _engine(nlp: Language, *, given_spans: str | None) -> Iterator[Any]:
    """The last argument_graph pipe, with that setting until the block ends."""
    names = [n for n in nlp.pipe_names if nlp.get_pipe_meta(n).factory == "argument_graph"]
    if not names:
        raise ArgraphError("This pipeline has no argument_graph pipe.")
    engine: Any = nlp.get_pipe(names[-1])
    before, engine.given_spans = engine.given_spans, given_spans
    try:
        yield engine
    finally:
        engine.given_spans = before
