"""AGGLOMERATIVE: each merge of an average-linkage clustering adds one link."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from .similarity import Floats, Parents, similarities


def agglomerative(vectors: Floats, root: int | None = None) -> Parents:
    """Link the smaller cluster's root to the most similar unit of the larger cluster.

    Of two clusters of one size, the older counts as larger. The cluster that holds a given
    root always does, and the other cluster links straight to that root.
    """
    similarity = similarities(vectors)
    n = len(vectors)
    merges = linkage(squareform(np.maximum(1 - similarity, 0), checks=False), "average")
    clusters = {unit: [unit] for unit in range(n)}  # each begins with its root
    parents: Parents = [None] * n
    for merged, pair in enumerate(np.sort(merges[:, :2]).astype(int).tolist(), start=n):
        older, newer = clusters.pop(pair[0]), clusters.pop(pair[1])
        larger, smaller = sorted((older, newer), key=lambda c: (c[0] != root, -len(c)))
        targets = larger[:1] if larger[0] == root else larger
        parents[smaller[0]] = targets[similarity[smaller[0]].take(targets).argmax()]
        clusters[merged] = larger + smaller
    return parents
