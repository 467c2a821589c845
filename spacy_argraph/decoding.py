"""From the scores of one block of components to types and links that fit the scheme."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .layout import Ints
from .scheme import Scheme
from .trees import best_forest

Floats = NDArray[np.floating]
_TINY = 1e-30
# Each component picks its target alone, so a paragraph tends to get too many points. This cost of
# a link that leaves its paragraph, in log-probability, makes them compete.
LEAVING_COST = 4.0
# The link scores already know much of what the type scores do, so those count for less in links.
TYPE_WEIGHT = 0.5


class Scores(NamedTuple):
    """A link network's logits for n components."""

    types: Floats  # [n, types]
    links: Floats  # [n, n], source by target; the diagonal stands for having no target
    labels: Floats  # [n, n, labels]


class Decoded(NamedTuple):
    types: list[tuple[int, float]]  # each component's type and its probability
    links: list[tuple[int, int, int, float]]  # source, target, label, probability


def decode(
    scores: Scores, scheme: Scheme, is_thesis: NDArray[np.bool_], paragraphs: Ints, carried: int
) -> Decoded:
    """The best valid graph.

    is_thesis: [types]. paragraphs: [n]. carried: how many of the first components are known
    theses from an earlier block, which can only be targets.
    """
    types, labels = _softmax(scores.types), _softmax(scores.labels)
    types[:carried] = is_thesis / max(is_thesis.sum(), 1)
    if scheme.single_target:
        costs = LEAVING_COST * (paragraphs[:, None] != paragraphs)
        costs[:carried] = np.inf
        return _decode_forest(types, scores.links, labels, scheme, is_thesis, costs)
    linked = np.exp(-np.logaddexp(0, -scores.links.astype(np.float64)))
    best = linked * labels.max(axis=-1)
    # The best label against no link at all: at 0.5 this is the argmax over {none, labels}.
    odds = best / (best + 1 - linked)
    odds[:carried] = 0
    np.fill_diagonal(odds, 0)
    found = sorted(np.argwhere(odds > scheme.threshold).tolist(), key=lambda ij: -odds[*ij])
    if scheme.structure == "dag":
        found = _without_cycles(found, len(types))
    return Decoded(
        [(int(row.argmax()), float(row.max())) for row in types],
        [(i, j, int(labels[i, j].argmax()), float(best[i, j])) for i, j in sorted(found)],
    )


def _decode_forest(
    types: Floats,
    logits: Floats,
    labels: Floats,
    scheme: Scheme,
    is_thesis: NDArray[np.bool_],
    costs: Floats,
) -> Decoded:
    """Links by a spanning forest that weighs the likely types; then the types that fit it."""
    links = _softmax(logits)
    roots = links.diagonal().copy()
    np.fill_diagonal(links, 0)
    # Statements of the thesis share the probability of a link to any of them.
    thesis = types @ is_thesis
    pooled = links + thesis * ((links @ thesis)[:, None] - links * thesis)
    usual = np.array(scheme.usual)
    parents = best_forest(
        np.log(pooled * (types @ usual[:, :-1] @ types.T) ** TYPE_WEIGHT + _TINY) - costs,
        np.log(roots * (types @ usual[:, -1]) ** TYPE_WEIGHT + _TINY),
        single_root=scheme.structure == "tree" and not is_thesis.any(),
    )
    chosen = best_types(np.log(types + _TINY), parents, np.log(usual))
    statements = np.flatnonzero(is_thesis[chosen])
    found = []
    for i, j in enumerate(parents):
        if j is not None:
            targets = statements if is_thesis[chosen[j]] and not is_thesis[chosen[i]] else [j]
            joint = links[i, targets] @ labels[i, targets]
            found.append((i, j, int(joint.argmax()), float(joint.max())))
    return Decoded([(t, float(types[i, t])) for i, t in enumerate(chosen)], found)


def best_types(scores: Floats, parents: list[int | None], usual: Floats) -> list[int]:
    """The types with the best sum of `scores[node, type]` and `usual[type, parent's type]`."""
    children: dict[int | None, list[int]] = {}
    for node, parent in enumerate(parents):
        children.setdefault(parent, []).append(node)
    order = children.get(None, [])
    for node in order:
        order += children.get(node, [])
    below = scores.copy()
    for node in reversed(order):
        if (parent := parents[node]) is not None:
            below[parent] += (below[node][:, None] + usual[:, :-1]).max(axis=0)
    chosen = [0] * len(parents)
    for node in order:
        parent = parents[node]
        chosen[node] = int(
            (below[node] + usual[:, -1 if parent is None else chosen[parent]]).argmax()
        )
    return chosen


def _without_cycles(links: list[list[int]], n: int) -> list[list[int]]:
    """Keep each link, best first, unless it closes a cycle."""
    reaches = np.eye(n, dtype=bool)
    kept = []
    for i, j in links:
        if not reaches[j, i]:
            kept.append([i, j])
            reaches[reaches[:, i]] |= reaches[j]
    return kept


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits.astype(np.float64) - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
