"""The best tree over scored links."""

import numpy as np
from numpy.typing import NDArray


def best_forest(
    links: NDArray[np.floating], roots: NDArray[np.floating], *, single_root: bool = False
) -> list[int | None]:
    """Each node's parent, None for a root, in the forest with the highest total score.

    links: [n, n], the score of `links[child, parent]`; -inf forbids a link.
    roots: [n], the score of having no parent; -inf forbids it.

    This is Chu-Liu/Edmonds on a dense matrix, contracting cycles in place, in O(n²).
    """
    n = len(roots)
    if n == 0:
        return []
    scores = np.column_stack([links, roots]).astype(np.float64)  # column n is "no parent"
    allowed = np.isfinite(scores)
    # A penalty beyond any difference between two forests acts as a hard constraint.
    penalty = (np.ptp(scores[allowed]) + 1) * (n + 1) if allowed.any() else 1.0
    scores[~allowed] = scores[allowed].min(initial=0.0) - 2 * penalty
    if single_root:
        scores[:, n] -= penalty
    np.fill_diagonal(scores, -np.inf)

    group = np.arange(n + 1)  # the row that stands for each node after contractions
    child = np.repeat(np.arange(n, dtype=np.int32)[:, None], n + 1, axis=1)  # behind each score
    chosen: dict[int, tuple[int, int]] = {}  # row -> (child, parent)
    contractions = []
    settled = {n}
    for start in range(n):
        path: list[int] = []
        row = int(group[start])
        while row not in settled:
            if row in path:
                cycle, path = path[path.index(row) :], path[: path.index(row)]
                gains = scores[cycle] - scores[cycle].max(axis=1, keepdims=True)
                best, columns = gains.argmax(axis=0), np.arange(n + 1)
                members = np.flatnonzero(np.isin(group, cycle))
                owner = dict(zip(members.tolist(), group[members].tolist(), strict=True))
                contractions.append((row, {r: chosen.pop(r) for r in cycle}, owner))
                scores[row], child[row] = gains[best, columns], child[cycle][best, columns]
                scores[row, members] = -np.inf
                group[members] = row
            path.append(row)
            parent = int(scores[row].argmax())
            chosen[row] = (int(child[row, parent]), parent)
            row = int(group[parent])
        settled.update(path)
    for row, inner, owner in reversed(contractions):
        way_out = chosen[row]
        chosen.update(inner)
        chosen[owner[way_out[0]]] = way_out
    return [None if chosen[i][1] == n else chosen[i][1] for i in range(n)]
