"""What the formats made for people to read have in common."""

import re
from collections import defaultdict

from ..graph import ArgumentGraph, Component, Relation
from .records import dumps

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def one_line(text: str) -> str:
    """Text with single spaces, and no control character that could drive a terminal."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def caption(item: Component | Relation) -> str:
    return one_line(item.label) + ("" if item.score is None else f" {item.score:.2f}")


def field_text(value: object) -> str:
    """A value of `meta` as text."""
    return value if isinstance(value, str) else "" if value is None else dumps(value)


def statements(graph: ArgumentGraph) -> dict[Component, list[Component]]:
    """Each node of the graph with all its statements: several, for a restated thesis."""
    nodes = defaultdict(list)
    for component in graph.components:
        nodes[graph.node(component)].append(component)
    return dict(nodes)


def incoming(graph: ArgumentGraph) -> defaultdict[Component, list[Relation]]:
    """The relations into each node, in the text order of their sources."""
    found = defaultdict(list)
    for relation in sorted(graph.relations, key=lambda r: graph.index(r.source)):
        found[graph.node(relation.target)].append(relation)
    return found
