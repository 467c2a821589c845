"""What a graph holds at each step of the score slider.

A set of steps is a bit mask. The graph's own `filter`, `unsupported` and `unanswered` decide
everything here, so that the page only tests a bit and cannot disagree with them.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise

from markupsafe import Markup

from ..errors import ArgraphError
from ..graph import ArgumentGraph, Component, Relation

SLIDER = tuple(step / 20 for step in range(21))
QUESTIONS = {"unsupported": ArgumentGraph.unsupported, "unanswered": ArgumentGraph.unanswered}


class Steps:
    """The steps at which each item is shown, each flag is raised and each tally holds."""

    def __init__(self, graph: ArgumentGraph, min_scores: Sequence[float]) -> None:
        items: tuple[Component | Relation, ...] = (*graph.components, *graph.relations)
        cuts = {bisect_right(min_scores, item.score) for item in items if item.score is not None}
        self.scored = bool(cuts)
        self.all = (1 << len(min_scores)) - 1
        # Ask the whole graph: with its untyped links filtered out, it would seem able to answer.
        self.askable = [name for name, ask in QUESTIONS.items() if _answer(ask, graph) is not None]
        self.shown: dict[Component | Relation, int] = defaultdict(int)
        self.flags: dict[Component, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        self.tallies: list[tuple[int, dict[str, int]]] = []

        for first, after in pairwise(sorted(cuts | {0, len(min_scores)})):
            mask = (1 << after) - (1 << first)
            left = graph.filter(min_scores[first])
            for component in left.components:
                self.shown[component] |= mask
            for relation in left.relations:
                self.shown[relation] |= mask
            tally = {"components": len(left.components), "relations": len(left.relations)}
            for name in self.askable:
                nodes = {graph.node(c) for c in _answer(QUESTIONS[name], left) or ()}
                tally[name] = len(nodes)
                for node in nodes:
                    self.flags[node][name] |= mask
            self.tallies.append((mask, tally))

    def counts(self, name: str) -> list[int]:
        """One figure of the tallies, step by step; nothing where it cannot be told."""
        known = [(mask, tally[name]) for mask, tally in self.tallies if name in tally]
        return [count for mask, count in known for _ in range(mask.bit_count())]

    def only(self, mask: int) -> Markup:
        """The attributes of an element that is shown at these steps."""
        if mask == self.all:
            return Markup()
        return Markup(f' data-steps="{mask}"' + ("" if mask & 1 else ' data-off=""'))


def _answer(
    ask: Callable[[ArgumentGraph], list[Component]], graph: ArgumentGraph
) -> list[Component] | None:
    try:
        return ask(graph)
    except ArgraphError:
        return None
