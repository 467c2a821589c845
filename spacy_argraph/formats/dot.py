"""Graphviz's DOT: one `digraph` for each document."""

import textwrap
from collections.abc import Iterable
from typing import TextIO

from ..graph import ArgumentGraph
from .display import caption, one_line, statements
from .options import Options

_WIDTH = 40
_EDGES: dict[str | None, str] = {
    "support": 'color="#1a7f37"',
    "attack": 'color="#b42318", style=dashed, arrowhead=tee',
}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def write(graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options) -> None:
    for number, graph in enumerate(graphs, 1):
        options.cannot_hold(graph, "offsets", "unmarked texts", "meta fields")
        lines = [
            f"graph [rankdir=BT, labelloc=b, fontname=Helvetica, label={_label([graph.id or ''])}]",
            "node [shape=box, style=rounded, fontname=Helvetica]",
            "edge [fontname=Helvetica]",
        ]
        for node, components in statements(graph).items():
            label = _label(part for c in components for part in (caption(c), c.text))
            border = ", penwidth=2.5" if node.label in graph.roles.thesis else ""
            lines.append(f"c{graph.index(node) + 1} [label={label}{border}]")
        for r in graph.relations:
            source, target = (graph.index(graph.node(c)) + 1 for c in (r.source, r.target))
            style = _EDGES.get(graph.roles.of_relation(r.label), 'color="#57606a"')
            lines.append(f"c{source} -> c{target} [label={_label([caption(r)])}, {style}]")
        body = "".join(f"  {line};\n" for line in lines)
        stream.write(f"digraph document_{number} {{\n{body}}}\n")
        stream.flush()


def _label(paragraphs: Iterable[str]) -> str:
    """Wrapped text, quoted line by line because Graphviz limits the length of one string."""
    lines = (
        line.translate(_ESCAPES)
        for paragraph in paragraphs
        for line in textwrap.wrap(one_line(paragraph), _WIDTH, break_on_hyphens=False)
    )
    return '"' + '\\n" + "'.join(lines) + '"'
