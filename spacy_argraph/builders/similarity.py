"""Cosine similarity, and the unit that is most similar to the others."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Parents = list[int | None]  # each unit's parent; None for the root

TIE = 1e-9  # scores this close differ only by rounding


def unit_length(vectors: Floats) -> Floats:
    """Each row scaled to length 1; a row of zeros stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    lengths[lengths == 0] = 1
    return vectors / lengths[:, None]


def similarities(vectors: Floats) -> Floats:
    """[n, n] cosines. A zero vector has similarity 0 to everything, itself included."""
    directions = unit_length(vectors)
    return directions @ directions.T


def first_best(scores: Floats) -> int:
    """The index of the highest score; on a tie, the earliest."""
    return int((scores >= scores.max() - TIE).argmax())


def most_central(similarity: Floats) -> int:
    """The unit with the largest summed similarity."""
    return first_best(similarity.sum(axis=1))
