"""SIM: the maximum spanning tree of the similarities, grown from the most central unit."""

import numpy as np

from .similarity import Floats, Parents, most_central, similarities


def sim(vectors: Floats, root: int | None = None) -> Parents:
    """Prim's algorithm: attach next the unit that is most similar to an attached one."""
    similarity = similarities(vectors)
    if root is None:
        root = most_central(similarity)
    waiting = similarity.copy()  # the columns of attached units are struck out
    nearest = np.full(len(vectors), -np.inf)
    turn = np.zeros(len(vectors), dtype=int)
    unit = root
    for step in range(1, len(vectors)):
        waiting[:, unit] = nearest[unit] = -np.inf
        unit = int(np.maximum(nearest, waiting[unit], out=nearest).argmax())
        turn[unit] = step
    similarity[turn[:, None] <= turn] = -np.inf  # a parent was attached before its child
    parents: Parents = similarity.argmax(axis=1).tolist()
    parents[root] = None
    return parents
