"""Any graph as an outline, in which each node stands once, under a node that it bears on."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..graph import ArgumentGraph, Component, Relation


@dataclass(eq=False)
class Node:
    """A component or, for a thesis, all its statements."""

    number: int  # from 1, in text order
    statements: list[Component] = field(default_factory=list)
    relations: list[tuple[Relation, "Node"]] = field(default_factory=list)  # out, to a target
    parent: "Node | None" = None  # if there is one, the first relation leads to it
    depth: int = 0


def outline(graph: ArgumentGraph) -> list[Node]:
    """The nodes from top to bottom: section by section, thesis first, siblings in text order."""
    nodes: dict[Component, Node] = {}
    for component in graph.components:
        nodes.setdefault(graph.node(component), Node(len(nodes) + 1)).statements.append(component)
    for relation in sorted(graph.relations, key=lambda r: -(r.score or 0.0)):
        target = nodes[graph.node(relation.target)]
        nodes[graph.node(relation.source)].relations.append((relation, target))
    theses = {nodes[graph.node(c)] for c in graph.major_claims}
    _choose_parents(list(nodes.values()), theses)

    children = defaultdict(list)
    for node in nodes.values():
        children[node.parent].append(node)
    stack = sorted(children[None], key=lambda n: (n.statements[0].section, n not in theses))[::-1]
    ordered = []
    while stack:
        ordered.append(node := stack.pop())
        if node.parent:
            node.depth = node.parent.depth + 1
        stack.extend(reversed(children[node]))
    return ordered


def _choose_parents(nodes: list[Node], theses: set[Node]) -> None:
    """Hang each node but a thesis on its most certain target, and open any cycle at its start."""
    for node in nodes:
        node.relations.sort(key=lambda pair: pair[1] is node)
        if node.relations and node not in theses:
            node.parent = node.relations[0][1]
    reached_from: dict[Node, Node] = {}
    for start in nodes:
        path: list[Node] = []
        above: Node | None = start
        while above and above not in reached_from:
            reached_from[above] = start
            path.append(above)
            above = above.parent
        if path and above and reached_from[above] is start:
            min(path[path.index(above) :], key=lambda n: n.number).parent = None
