"""Scoring spaCy `Example`s, whose references hold the gold graphs."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from .annotations import get_graph
from .graph import ArgumentGraph
from .metrics import Tally, given_scores, raw_scores, tally_pairs


def score_examples(
    examples: Iterable[Example],
    *,
    overlap: bool = False,
    on_gold_spans: Callable[[Doc, ArgumentGraph], ArgumentGraph] | None = None,
    **_: Any,
) -> dict[str, Any]:
    """The scores of the predicted graphs and, given a way to predict on them, on gold spans."""
    annotated = [(gold, eg.predicted) for eg in examples if (gold := get_graph(eg.reference))]
    if not annotated:
        return {}
    pairs = [(gold, get_graph(doc) or ArgumentGraph(gold.text)) for gold, doc in annotated]
    scores = raw_scores(Tally.total(tally_pairs(pairs, overlap=overlap)))
    if on_gold_spans is not None:
        pairs = [(gold, on_gold_spans(doc, gold)) for gold, doc in annotated]
        scores |= given_scores(Tally.total(tally_pairs(pairs)))
    return scores
