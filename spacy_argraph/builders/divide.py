"""DIVIDE: pick a claim, split the other units by k-means, and repeat within each cluster."""

import numpy as np

from .kmeans import best_clusters
from .similarity import Floats, Parents, first_best, unit_length


def divide(
    vectors: Floats, root: int | None = None, *, leaf_size: int = 3, seed: int = 0
) -> Parents:
    """A cluster's claim is the unit nearest its centroid; up to `leaf_size` others link to it."""
    directions = unit_length(vectors)
    generator = np.random.default_rng(seed)
    if root is None:
        root = first_best(directions @ vectors.mean(axis=0))
    parents: Parents = [None] * len(vectors)
    waiting = [(root, np.arange(len(vectors)))]
    while waiting:
        claim, members = waiting.pop()
        rest = members[members != claim]
        if len(rest) <= leaf_size:
            labels = np.arange(len(rest))
        else:
            labels = best_clusters(directions[rest], generator)
        for label in np.unique(labels):
            cluster = rest[labels == label]
            # The two units of a pair are equally near their centroid: the claim above decides.
            centre = directions[claim] if len(cluster) == 2 else directions[cluster].sum(axis=0)
            child = int(cluster[first_best(directions[cluster] @ centre)])
            parents[child] = claim
            if len(cluster) > 1:
                waiting.append((child, cluster))
    return parents
