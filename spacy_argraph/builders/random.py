"""RANDOM: a baseline that ignores what the units say."""

from zlib import crc32

import numpy as np

from .similarity import Floats, Parents


def random(vectors: Floats, root: int | None = None, *, seed: int = 0) -> Parents:
    """Attach the units in random order, each to a random unit that is already attached.

    The vectors only add to the seed, so that texts of one length do not all get the same tree.
    """
    generator = np.random.default_rng([seed, crc32(vectors.tobytes())])
    turns = generator.permutation(len(vectors)).tolist()
    if root is not None:
        turns.remove(root)
        turns.insert(0, root)
    parents: Parents = [None] * len(turns)
    for unit, earlier in zip(turns[1:], generator.integers(np.arange(1, len(turns))), strict=True):
        parents[unit] = turns[earlier]
    return parents
