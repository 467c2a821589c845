"""DENSITY: the tree follows HDBSCAN's condensed cluster tree."""

from collections import defaultdict

import numpy as np
from hdbscan import hdbscan

from .similarity import Floats, Parents, most_central, similarities


def density(vectors: Floats, root: int | None = None) -> Parents:
    """Link units to their cluster's most central unit, and that claim to the claim above it."""
    similarity = similarities(vectors)
    n = len(vectors)
    distances = np.maximum(1 - similarity, 0)
    np.fill_diagonal(distances, 0)
    condensed = hdbscan(distances, min_cluster_size=2, min_samples=1, metric="precomputed")[3]
    # Nodes below n are units. Clusters count up from n, each higher than the one it splits from.
    above = dict(zip(condensed["child"].tolist(), condensed["parent"].tolist(), strict=True))
    top = min(above[unit] for unit in range(n))
    if root is not None:
        above[root] = top
    members = defaultdict(list)
    for unit in range(n):
        members[above[unit]].append(unit)
    claims = {c: units[most_central(similarity[units][:, units])] for c, units in members.items()}
    if root is not None:
        claims[top] = root
    cluster = top
    while cluster in above:  # the clusters over the top one have no units, so they share its claim
        cluster = above[cluster]
        claims[cluster] = claims[top]
    clusters = sorted((node for node in above if node >= n), reverse=True)
    settled = set(claims)
    for cluster in clusters:  # any other cluster without units takes its first child's claim
        if cluster in claims and above[cluster] not in settled:
            claims[above[cluster]] = claims[cluster]
    parents: Parents = [claims[above[unit]] for unit in range(n)]
    for cluster in clusters:
        if cluster in claims and claims[cluster] != claims[above[cluster]]:
            parents[claims[cluster]] = claims[above[cluster]]
    parents[claims[top]] = None
    return parents
