"""FLAT: every unit links to the most central one."""

from .similarity import Floats, Parents, most_central, similarities


def flat(vectors: Floats, root: int | None = None) -> Parents:
    if root is None:
        root = most_central(similarities(vectors))
    return [None if unit == root else root for unit in range(len(vectors))]
