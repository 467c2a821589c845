"""What a parser learns about an annotation scheme from its training graphs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from .errors import ArgraphError
from .graph import ArgumentGraph

# tree: one target each and one root, restated theses counting as one. forest: several roots.
# dag: any number of targets, but no cycle. graph: cycles too.
STRUCTURES = ("tree", "forest", "dag", "graph")
_EXCEPTIONS = 0.02  # the share of cases that may break a rule without ending it
_UNSEEN = 1e-4


@dataclass
class Scheme:
    """Saved with a pipeline as JSON."""

    types: list[str]
    labels: list[str]
    structure: str
    # [type][target's type, or last for no target]: 1 where usual, near 0 where unseen.
    usual: list[list[float]]
    # The mean numbers of components and of ordered pairs in a training document.
    components: float
    pairs: float
    finds_spans: bool = True
    # Chosen on dev: the probability that an independent link needs, and for each kind of score
    # the slope and offset that calibrate its log-odds.
    threshold: float = 0.5
    calibration: dict[str, list[float]] = field(default_factory=dict)

    @property
    def single_target(self) -> bool:
        return self.structure in ("tree", "forest")

    @classmethod
    def learn(cls, graphs: Sequence[ArgumentGraph], structure: str = "auto") -> "Scheme":
        if structure not in (*STRUCTURES, "auto"):
            raise ArgraphError(f"'structure' must be auto or one of {', '.join(STRUCTURES)}.")
        for graph in graphs:
            check_training_graph(graph)
        type_counts = Counter(c.label for graph in graphs for c in graph.components)
        labels = sorted({r.label for graph in graphs for r in graph.relations})
        if not labels:
            names = ", ".join(map(name_of, graphs[:3])) + (", ..." if len(graphs) > 3 else "")
            raise ArgraphError(
                f"None of the {len(graphs)} training documents ({names}) has a relation, "
                "so there is nothing to learn links from."
            )
        types = sorted(type_counts)
        seen: Counter[tuple[str, str | None]] = Counter()
        for graph in graphs:
            sources = {r.source for r in graph.relations}
            seen.update((r.source.label, r.target.label) for r in graph.relations)
            seen.update((c.label, None) for c in graph.components if c not in sources)
        usual = [
            [
                min(seen[a, b] / (_EXCEPTIONS * type_counts[a]) + _UNSEEN, 1.0)
                for b in (*types, None)
            ]
            for a in types
        ]
        sizes = [len(graph.components) for graph in graphs]
        return cls(
            types,
            labels,
            _structure_of(graphs) if structure == "auto" else structure,
            usual,
            components=sum(sizes) / len(sizes),
            pairs=sum(n * (n - 1) for n in sizes) / len(sizes),
        )


def name_of(graph: ArgumentGraph) -> str:
    """How a message refers to a document."""
    return repr(graph.id) if graph.id is not None else f"the one that starts {graph.text[:40]!r}"


def check_training_graph(graph: ArgumentGraph) -> None:
    """Refuse what a parser could never predict."""

    def refuse(problem: str) -> ArgraphError:
        return ArgraphError(f"Cannot train on a document, {name_of(graph)}: {problem}.")

    for left, right in pairwise(graph.components):
        if right.start_char < left.end_char:
            raise refuse(f"the components {left.text!r} and {right.text!r} overlap")
    for component in graph.components:
        if component.text.isspace():
            raise refuse(f"the component at character {component.start_char} is blank")
    for r in graph.relations:
        if r.source == r.target:
            raise refuse(f"{r.source.text!r} is linked to itself")


def _structure_of(graphs: Sequence[ArgumentGraph]) -> str:
    sources = several_targets = several_roots = 0
    for graph in graphs:
        targets: dict[int, set[int]] = {graph.index(graph.node(c)): set() for c in graph.components}
        for r in graph.relations:
            source, target = graph.index(graph.node(r.source)), graph.index(graph.node(r.target))
            targets[source] |= {target} - {source}
        try:
            TopologicalSorter(targets).prepare()
        except CycleError:
            return "graph"
        counts = [len(found) for found in targets.values()]
        sources += sum(n > 0 for n in counts)
        several_targets += sum(n > 1 for n in counts)
        several_roots += counts.count(0) > 1
    if several_targets > _EXCEPTIONS * sources:
        return "dag"
    return "forest" if several_roots > _EXCEPTIONS * len(graphs) else "tree"
