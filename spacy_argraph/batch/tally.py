"""Counting a run's documents, and telling the user of those that are empty or failed."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tqdm import tqdm

from ..graph import ArgumentGraph
from ..marks import EMPTY, ERROR


@dataclass
class Tally:
    documents: int = 0
    empty: int = 0
    failed: int = 0

    def add(self, graph: ArgumentGraph) -> None:
        self.documents += 1
        self.empty += EMPTY in graph.meta
        if ERROR in graph.meta:
            self.failed += 1
            tqdm.write(f"Document {graph.id!r} failed: {graph.meta[ERROR]}", file=sys.stderr)

    def follow(
        self, graphs: Iterable[ArgumentGraph], *, bar: bool, total: int | None
    ) -> Iterator[ArgumentGraph]:
        """Count the graphs as they pass."""
        with tqdm(
            total=total, initial=self.documents, unit=" documents", leave=False, disable=not bar
        ) as progress:
            for graph in graphs:
                self.add(graph)
                progress.update()
                yield graph

    def __str__(self) -> str:
        counts = {"empty": self.empty, "failed": self.failed}
        odd = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        return f"{self.documents:,} document{'s' * (self.documents != 1)}" + f" ({odd})" * bool(odd)
