"""What the AIF family shares: statements are joined through scheme nodes, not directly."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ..errors import ArgraphError
from ..graph import ArgumentGraph, Relation
from .options import Options
from .units import Link

DIALOGUE = ("L", "YA", "TA")
UNTYPED = "link"


def to_links(
    statements: Iterable[str],
    schemes: Mapping[str, tuple[Any, ...]],
    edges: Iterable[tuple[str, str]],
    options: Options,
) -> list[Link]:
    """A link from each premise of a scheme to its conclusion.

    statements: their ids, in order. schemes: each id's `(label[, score])`. edges: pairs of ids.
    An edge from one scheme into another goes to that scheme's first premise.
    """
    index = {name: i for i, name in enumerate(statements)}
    premises: dict[str, list[int]] = defaultdict(list)
    conclusions: dict[str, list[str]] = defaultdict(list)
    links: list[Link] = []
    for source, target in dict.fromkeys(edges):
        if missing := [end for end in (source, target) if end not in index and end not in schemes]:
            raise ArgraphError(f"An edge names the node {missing[0]!r}, which is missing.")
        if source in schemes:
            conclusions[source].append(target)
        elif target in schemes:
            premises[target].append(index[source])
        else:
            links.append((index[source], index[target], UNTYPED))
    for name, details in schemes.items():
        ends = conclusions[name]
        targets = [i for end in ends for i in ([index[end]] if end in index else premises[end][:1])]
        links += [(source, target, *details) for source in premises[name] for target in targets]
        if premises[name] and targets:
            options.note("groups of linked premises separated", len(premises[name]) > 1)
            options.note("links to a link moved to its source", sum(e in schemes for e in ends))
        else:
            options.note("schemes without a premise or a conclusion left out")
    return links


def by_id(nodes: list[dict[str, Any]], key: str) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for node in nodes:
        if found.setdefault(str(node[key]), node) != node:
            raise ArgraphError(f"Two nodes have the id {node[key]!r}.")
    return found


def kind(graph: ArgumentGraph, relation: Relation) -> str:
    """Which of support, attack, rephrase and preference a relation is, or else `UNTYPED`."""
    role = graph.roles.of_relation(relation.label)
    if role in ("support", "attack"):
        return role
    return relation.label if relation.label in ("rephrase", "preference") else UNTYPED


def plain_text(markup: str) -> str:
    """The text of an OVA analysis, which marks its statements with HTML."""
    lines = re.sub(r"<br\s*/?>|</(?:p|div)>", "\n", markup)
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", lines))
