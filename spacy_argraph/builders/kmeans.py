"""k-means for many values of k at once, and the best of them by silhouette.

scikit-learn checks its input, seeds and measures distances anew for each k, which at this size
costs far more than the clustering. Here every k shares one distance matrix and one seeding.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from .similarity import TIE, Floats

Labels = NDArray[np.intp]

FULL_SEARCH = 50  # up to this many points, every k is tried
SAMPLED_KS = 7
LARGEST_SHARE = 0.75
MAX_ROUNDS = 20


def best_clusters(points: Floats, generator: np.random.Generator) -> Labels:
    """Each point's cluster, for the k from 2 to n // 2 with the best silhouette.

    Above `FULL_SEARCH` points only some k are tried, and a clustering that leaves more than
    `LARGEST_SHARE` of the points together is the last resort: peeling off one outlier at a time
    would take cubic time. Points that are all the same get a cluster each.
    """
    n = len(points)
    squared = points @ points.T
    half_norms = squared.diagonal() / 2
    squared -= half_norms
    squared -= half_norms[:, None]
    squared *= -2
    squared[squared < TIE] = 0
    seeds = _seeds(squared, max(n // 2, 2), generator)
    if len(seeds) < 2 or n < 3:
        return np.arange(n)
    distances = np.sqrt(squared)
    ks, limit = np.arange(2, len(seeds) + 1), float(n)
    if n > FULL_SEARCH:
        ks = np.unique(np.geomspace(2, len(seeds), SAMPLED_KS).round().astype(int))
        limit = LARGEST_SHARE * n

    def quality(labels: Labels) -> tuple[float, float]:
        return -max(np.bincount(labels).max(), limit), silhouette(distances, labels)

    return max((_lloyd(squared, seeds[:k]) for k in ks), key=quality)


def silhouette(distances: Floats, labels: Labels) -> float:
    """The mean silhouette coefficient; a point alone in its cluster counts as 0."""
    own = (labels, np.arange(len(labels)))
    sizes = np.bincount(labels)[labels]
    means = _cluster_means(distances, labels)
    inside = means[own] * sizes / np.maximum(sizes - 1, 1)
    means[own] = np.inf
    outside = means.min(axis=0)
    scale = np.maximum(np.maximum(inside, outside), TIE)
    return float(np.mean((sizes > 1) * (outside - inside) / scale))


def _seeds(squared: Floats, count: int, generator: np.random.Generator) -> list[int]:
    """Greedy k-means++. The first k seeds are a seeding for k, and no two are the same point."""
    seeds = [int(generator.integers(len(squared)))]
    nearest = squared[seeds[0]]
    for draws in generator.random((count - 1, 2 + int(np.log(count)))):
        mass = nearest.cumsum()
        if not mass[-1]:
            break
        candidates = mass.searchsorted(draws * mass[-1], side="right")
        outcomes = np.minimum(nearest, squared[candidates])
        best = outcomes.sum(axis=1).argmin()
        seeds.append(int(candidates[best]))
        nearest = outcomes[best]
    return seeds


def _lloyd(squared: Floats, seeds: list[int]) -> Labels:
    """Move each point to the nearest centroid until none moves, or a cluster would be empty."""
    labels = squared[seeds].argmin(axis=0)
    labels[seeds] = np.arange(len(seeds))
    for _ in range(MAX_ROUNDS):
        # To a centroid, the squared distance is the mean one to its points less their variance.
        means = _cluster_means(squared, labels)
        own = means[labels, np.arange(len(labels))]
        variances = np.bincount(labels, own) / np.bincount(labels) / 2
        moved = (means - variances[:, None]).argmin(axis=0)
        if (moved == labels).all() or np.count_nonzero(np.bincount(moved)) < len(seeds):
            break
        labels = moved
    return labels


def _cluster_means(rows: Floats, labels: Labels) -> Floats:
    """[k, n]: the mean of each cluster's rows."""
    sizes, n = np.bincount(labels), len(labels)
    return csc_array((1 / sizes[labels], labels, np.arange(n + 1)), shape=(len(sizes), n)) @ rows
