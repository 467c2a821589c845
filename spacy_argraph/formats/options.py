"""What every reader and writer is given: the user's choices, and a count of what was lost."""

import sys
from collections import Counter
from dataclasses import dataclass, field

from ..graph import ArgumentGraph
from ..roles import DEFAULT_ROLES


def scores(graph: ArgumentGraph) -> list[float]:
    found = [c.score for c in graph.components] + [r.score for r in graph.relations]
    return [score for score in found if score is not None]


@dataclass
class Options:
    lang: str = "en"
    merged: bool = False
    stances: bool = True
    notes: Counter[str] = field(default_factory=Counter)

    def note(self, what: str, count: int = 1) -> None:
        """Count something left out or changed. `what` is plural: "scores left out"."""
        if count:
            self.notes[what] += count

    def cannot_hold(self, graph: ArgumentGraph, *parts: str) -> None:
        """Count the parts of a graph that a format has no place for."""
        marked = sum(len("".join(c.text.split())) for c in graph.components)
        meanings = graph.roles, DEFAULT_ROLES
        counts = {
            "scores": len(scores(graph)),
            "meta fields": len(graph.meta),
            "offsets": len(graph.components),
            "unmarked texts": len("".join(graph.text.split())) > marked,
            "divisions between theses": max(len({c.section for c in graph.major_claims}) - 1, 0),
            "roles settings": any(
                len({roles.of_component(c.label) for roles in meanings}) > 1
                for c in graph.components
            )
            or any(
                len({roles.of_relation(r.label) for roles in meanings}) > 1 for r in graph.relations
            ),
        }
        for part in parts:
            self.note(f"{part} left out", counts[part])

    def report(self, activity: str) -> None:
        if self.notes:
            counts = "; ".join(f"{what}: {count:,}" for what, count in self.notes.items())
            print(f"{activity}: {counts}.", file=sys.stderr)
