"""DISCOURSE: a tree from position, paragraphs, discourse cues and similarity.

The unit that looks most like a thesis is the root. In each other paragraph, the unit that looks
most like a claim links to it. The remaining links stay within their paragraph, and are those of
the best-scoring tree. A score is the sum of the weights of the features that hold.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..layout import ends_sentence
from ..trees import best_forest
from .markers import find_cues, split_words
from .similarity import TIE, Floats, Parents, first_best, similarities

CLAIM_WEIGHTS = {
    "first": 2.5,
    "last": 1.0,
    "central": 1.0,
    "demand": 2.5,
    "conclusion": 2.0,
    "opinion": 1.5,
    "summary": 1.0,
    "reason": -1.5,
    "example": -2.0,
    "before a turn": -1.0,
    "no statement": -4.0,
}
THESIS_WEIGHTS = CLAIM_WEIGHTS | {
    "outer paragraph": 4.0,
    "end of introduction": 2.0,
    "addition": -2.5,
    "concession": -2.0,
}
LINK_WEIGHTS = {
    "to the claim": 1.5,
    "to the previous": 0.5,
    "backs the previous": 1.5,
    "turns against the previous": 1.5,
    "answers a concession": 1.5,
    "leads to a conclusion": 2.0,
    "same sentence": 1.0,
    "reason in the same sentence": 2.0,
    "to a reason": -1.0,
    "similarity": 0.1,
}
STEM = 5  # words that share this many first letters count as one
REACH = 3  # how many units after a concession its answer may come

Features = dict[str, NDArray]


@dataclass(frozen=True)
class Unit:
    """A unit, and where it stands."""

    text: str
    lead_in: str  # the words of its sentence between the previous unit and it
    stop: str  # the last characters of its sentence
    sentence: int
    paragraph: int


def discourse(
    units: Sequence[Unit], vectors: Floats | None, lang: str, root: int | None = None
) -> tuple[Parents, list[bool]]:
    """Each unit's parent, and whether it attacks that parent."""
    n = len(units)
    if n < 2:
        return [None] * n, [False] * n
    text = _Text(units, vectors, lang)
    features = text.unit_features()
    if root is None:
        root = first_best(_score(features, THESIS_WEIGHTS))
    claim_scores = _score(features, CLAIM_WEIGHTS)
    is_claim = np.zeros(n, dtype=bool)
    for members in np.split(np.arange(n), np.flatnonzero(text.first)[1:]):
        is_claim[root if root in members else members[first_best(claim_scores[members])]] = True
    links = _score(text.link_features(is_claim), LINK_WEIGHTS)
    links[is_claim[:, None] | (text.paragraph[:, None] != text.paragraph)] = -np.inf
    links[is_claim, root] = 0
    links[root] = -np.inf
    parents = best_forest(links, np.where(np.arange(n) == root, 0, -np.inf))
    return parents, _attacks(text, parents)


class _Text:
    """What is known of the units, as arrays."""

    def __init__(self, units: Sequence[Unit], vectors: Floats | None, lang: str) -> None:
        self.sentence = np.array([unit.sentence for unit in units])
        self.paragraph = np.array([unit.paragraph for unit in units])
        # Titles, greetings and questions assert nothing.
        unfinished = np.array([not ends_sentence(unit.stop) for unit in units])
        question = np.array([not set(unit.stop).isdisjoint("?？؟") for unit in units])
        self.statement = ~(question | (unfinished & _alone(self.paragraph)))
        if _alone(self.paragraph).all():  # then paragraphs tell nothing
            self.paragraph[:] = 0
        self.first = np.diff(self.paragraph, prepend=-1) != 0
        self.last = np.roll(self.first, -1)
        self.cues = [
            find_cues(unit.lead_in, unit.text, lang, alone=alone)
            for unit, alone in zip(units, _alone(self.sentence), strict=True)
        ]
        self.similarity = _standardised(_shared_words(units))
        if vectors is not None:
            self.similarity = (self.similarity + _standardised(similarities(vectors))) / 2

    def has(self, *kinds: str) -> NDArray[np.bool_]:
        return np.array([not cues.isdisjoint(kinds) for cues in self.cues])

    def unit_features(self) -> Features:
        """[units] each."""
        body = self.paragraph[self.statement] if self.statement.any() else self.paragraph
        introduction, ending = self.paragraph == body[0], self.paragraph == body[-1]
        kinds = ("demand", "conclusion", "opinion", "summary", "reason", "example", "addition")
        return {kind: self.has(kind) for kind in (*kinds, "concession")} | {
            "first": self.first,
            "last": self.last & ~self.first,
            "central": self.similarity.mean(axis=1),
            "before a turn": np.roll(self.has("contrast", "conclusion"), -1) & ~self.last,
            "no statement": ~self.statement,
            "outer paragraph": introduction | ending,
            "end of introduction": introduction & self.last & ~ending,
        }

    def link_features(self, is_claim: NDArray[np.bool_]) -> Features:
        """Each broadcasts to [child, parent]."""
        n = len(is_claim)
        previous, following = np.eye(n, k=-1, dtype=bool), np.eye(n, k=1, dtype=bool)
        recent = np.tri(n, k=-1, dtype=bool) & ~np.tri(n, k=-1 - REACH, dtype=bool)
        backing, contrast = self.has("reason", "example"), self.has("contrast")[:, None]
        same_sentence = self.sentence[:, None] == self.sentence
        return {
            "to the claim": is_claim,
            "to the previous": previous,
            "backs the previous": previous & backing[:, None],
            "turns against the previous": previous & contrast,
            "answers a concession": recent & contrast & self.has("concession"),
            "leads to a conclusion": following & self.has("conclusion"),
            "same sentence": same_sentence & ~self.has("addition")[:, None],
            "reason in the same sentence": same_sentence & self.has("reason")[:, None],
            "to a reason": backing,
            "similarity": self.similarity,
        }


def _attacks(text: _Text, parents: Parents) -> list[bool]:
    """Objections attack, and so do their answers."""
    contrast, concession = text.has("contrast"), text.has("concession")
    addition, backing = text.has("addition"), text.has("reason", "example")
    attacks = [False] * len(parents)
    for unit, parent in enumerate(parents):
        if parent is None:
            continue
        if contrast[unit] and (parent == unit - 1 or concession[parent]) and not text.first[unit]:
            attacks[unit] = True
            if not (backing[parent] or addition[parent] or parents[parent] is None):
                attacks[parent] = True  # what is answered was an objection, even without a cue
        elif concession[unit]:
            attacks[unit] = True
        elif addition[unit] and unit and text.sentence[unit] == text.sentence[unit - 1]:
            attacks[unit] = attacks[unit - 1] and parents[unit - 1] == parent
    return attacks


def _alone(groups: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Whether each unit is the only one in its sentence or paragraph."""
    return np.bincount(groups)[groups] == 1


def _score(features: Features, weights: Mapping[str, float]) -> Floats:
    total = np.zeros(np.broadcast_shapes(*(values.shape for values in features.values())))
    for name, weight in weights.items():
        total += weight * features[name]
    return total


def _shared_words(units: Sequence[Unit]) -> Floats:
    """[n, n]: the cosine of the units' longer words, weighted by how rare they are in the text."""
    stems = [{word[:STEM] for word in split_words(unit.text) if len(word) > 3} for unit in units]
    rows = np.repeat(np.arange(len(units)), [len(own) for own in stems])
    _, columns, counts = np.unique(
        [stem for own in stems for stem in sorted(own)], return_inverse=True, return_counts=True
    )
    weights = np.log1p(len(units) / counts[columns])
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    bags = csr_array((weights, (rows, columns)), shape=(len(units), len(counts)))
    return (bags @ bags.T).toarray()


def _standardised(similarity: Floats) -> Floats:
    """In standard deviations from the text's mean, up to 3, so that any measure weighs the same."""
    others = similarity[~np.eye(len(similarity), dtype=bool)]
    scores = np.clip((similarity - others.mean()) / max(others.std(), TIE**0.5), -3, 3)
    np.fill_diagonal(scores, 0)
    return scores
