"""An indented tree for the terminal, thesis first."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from ..graph import ArgumentGraph, Component, Relation
from ..marks import why_empty
from .display import caption, field_text, incoming, one_line, statements
from .options import Options

MAX_INDENT = 12  # a deeper line names its target instead
_SIGNS: dict[str | None, str] = {"support": "+", "attack": "-"}


def write(graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options) -> None:
    for number, graph in enumerate(graphs, 1):
        lines = [""] if number > 1 else []
        lines.append(f"== {one_line(graph.id or f'document {number}')} ==")
        lines += [one_line(f"{key}: {field_text(value)}") for key, value in graph.meta.items()]
        if not graph.components:
            lines.append(f"({why_empty(graph)})")
        stream.writelines(f"{line}\n" for line in (*lines, *_lines(graph)))
        stream.flush()


def _lines(graph: ArgumentGraph) -> Iterator[str]:
    """Each component and each relation once; a component met again is referred to by number."""

    def name(component: Component) -> str:
        return f"[{graph.index(component) + 1}]"

    def describe(component: Component) -> str:
        return f"{name(component)} {caption(component)}: {one_line(component.text)}"

    nodes, links = statements(graph), incoming(graph)
    sources = {graph.node(r.source) for r in graph.relations}
    # Theses, then other roots, then cycles, which have no root; among those, targets first.
    starts = sorted(
        nodes,
        key=lambda c: (
            c.label not in graph.roles.thesis,
            c in sources,
            c in sources and not links[c],
        ),
    )
    shown = set()
    for start in starts:
        stack: list[tuple[Component, Relation | None, int]] = []
        if start not in shown:
            stack.append((start, None, 0))
        while stack:
            node, relation, depth = stack.pop()
            indent, lead = "  " * min(depth, MAX_INDENT), ""
            if relation:
                sign = _SIGNS.get(graph.roles.of_relation(relation.label), "*")
                target = f" to {name(graph.node(relation.target))}" if depth >= MAX_INDENT else ""
                lead = f"{sign} {caption(relation)}{target} "
            if node in shown:
                yield f"{indent}{lead}{name(node)} (see above)"
                continue
            shown.add(node)
            yield f"{indent}{lead}{describe(node)}"
            yield from (f"{indent}  = restated {describe(c)}" for c in nodes[node][1:])
            stack += [(graph.node(r.source), r, depth + 1) for r in reversed(links[node])]
