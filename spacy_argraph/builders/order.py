"""ORDER: units attach to a neighbour in the text, those most like the root first."""

from heapq import heappop, heappush

from .similarity import Floats, Parents, most_central, similarities


def order(vectors: Floats, root: int | None = None, *, distance: int = 2) -> Parents:
    """`distance` is how many positions apart a unit and its parent may stand."""
    similarity = similarities(vectors)
    if root is None:
        root = most_central(similarity)
    n = len(vectors)
    priority = (-similarity[root]).tolist()
    parents: Parents = [None] * n
    best: list[float | None] = [None] * n  # a waiting unit's similarity to its parent so far
    attached = [False] * n
    in_reach = [(0.0, root)]
    while in_reach:
        _, unit = heappop(in_reach)
        attached[unit] = True
        for other in range(max(unit - distance, 0), min(unit + distance + 1, n)):
            if attached[other]:
                continue
            score, so_far = similarity.item(unit, other), best[other]
            if so_far is None:
                heappush(in_reach, (priority[other], other))
            if so_far is None or score > so_far:
                best[other], parents[other] = score, unit
    return parents
