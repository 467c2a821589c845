"""What the networks are told besides word vectors: where words and components stand.

A long document is read as passages of whole paragraphs, each like a document of its own, and
links are scored within blocks of a passage's components. That keeps time and memory linear.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .layout import PARAGRAPH, SENTENCE, Ints, Words, cut

MAX_PASSAGE_WORDS = 2000
MAX_BLOCK_COMPONENTS = 128
MAX_LEAD_IN_WORDS = 8
MAX_TITLE_WORDS = 30

WORD_FEATURES = 11
COMPONENT_FEATURES = 15
POOLS = 4  # a component's mean, first word, last word and lead-in
_DISTANCE_EDGES = np.array([-15, -9, -6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 10, 16])
PAIR_BUCKETS = (2 * (len(_DISTANCE_EDGES) + 1), 7, 7)  # components, paragraphs, sentences

Floats32 = NDArray[np.float32]


class Block(NamedTuple):
    """The link network's input for n components."""

    words: Ints  # [used], the words whose vectors it needs
    pool: Floats32  # [POOLS, n, used]
    features: Floats32  # [n, COMPONENT_FEATURES]
    pairs: Ints  # [n, n, 3], rows of one table of sum(PAIR_BUCKETS) embeddings


@dataclass(frozen=True)
class Passage:
    """The words `start` to `end` of a document."""

    words: Words
    start: int
    end: int
    paragraph: Ints  # for every word of the document
    sentence: Ints

    @classmethod
    def split(cls, words: Words) -> list["Passage"]:
        paragraph, sentence = (
            np.cumsum(words.breaks >= level, dtype=np.int64) for level in (PARAGRAPH, SENTENCE)
        )
        ranges = cut(words.breaks, MAX_PASSAGE_WORDS)
        return [cls(words, start, end, paragraph, sentence) for start, end in ranges]

    def word_features(self) -> Floats32:
        """[words, WORD_FEATURES]"""
        breaks = np.append(self.words.breaks[self.start : self.end], PARAGRAPH)
        paragraph = self.paragraph[self.start : self.end]
        columns = [
            breaks[:-1] == PARAGRAPH,
            breaks[1:] == PARAGRAPH,
            breaks[:-1] >= SENTENCE,
            breaks[1:] >= SENTENCE,
            _place_in_group(paragraph),
            np.linspace(0, 1, len(paragraph)),
            np.full(len(paragraph), np.log(len(paragraph)) - 5),
            *self._paragraph_kinds(paragraph),
        ]
        return np.column_stack(columns).astype(np.float32)

    def blocks(self, spans: Ints) -> list[range]:
        """Of the document's spans ([n, 2], in words), those that start here, in groups."""
        low, high = np.searchsorted(spans[:, 0], [self.start, self.end]).tolist()
        new_paragraph = np.diff(self.paragraph[spans[low:high, 0]], prepend=0) > 0
        ranges = cut(new_paragraph.astype(np.int64), MAX_BLOCK_COMPONENTS)
        return [range(low + a, low + b) for a, b in ranges]

    def block(self, spans: Ints) -> Block:
        """The input for these spans, the first of which may be theses of an earlier passage."""
        first, after = spans.T
        paragraph, sentence, order = (
            self.paragraph[first],
            self.sentence[first],
            np.arange(len(first)),
        )
        lead_in = np.maximum.reduce(
            [
                np.searchsorted(self.sentence, sentence),
                first - MAX_LEAD_IN_WORDS,
                np.r_[0, after[:-1]],
            ]
        )
        lead_in = np.minimum(lead_in, first)
        used = np.unique(np.concatenate(list(map(np.arange, lead_in, after))))
        low = np.stack([first, first, after - 1, lead_in])[..., None]
        high = np.stack([after, first + 1, after, first])[..., None]
        pool = ((used >= low) & (used < high)) / np.maximum(high - low, 1).astype(np.float32)

        same_paragraph = paragraph[:, None] == paragraph
        columns = [
            order == 0,
            order == len(order) - 1,
            np.linspace(0, 1, len(order)),
            np.diff(paragraph, prepend=-1) > 0,
            np.diff(paragraph, append=-1) != 0,
            _place_in_group(paragraph),
            np.log(same_paragraph.sum(axis=1)) - 1,
            np.diff(sentence, prepend=-1) == 0,
            np.diff(sentence, append=-1) == 0,
            self.sentence[np.searchsorted(self.paragraph, paragraph)] == sentence,
            np.log(after - first) - 2.7,
            *self._paragraph_kinds(paragraph),
        ]
        buckets = [
            2 * np.searchsorted(_DISTANCE_EDGES, order - order[:, None], "right") + same_paragraph,
            np.clip(paragraph - paragraph[:, None], -3, 3) + 3,
            np.clip(sentence - sentence[:, None], -3, 3) + 3,
        ]
        pairs = np.stack(buckets, axis=-1) + np.cumsum([0, *PAIR_BUCKETS[:-1]])
        return Block(used, pool, np.column_stack(columns).astype(np.float32), pairs)

    def _paragraph_kinds(self, paragraph: Ints) -> list[NDArray[np.bool_]]:
        """Whether each is the title, the opening, the closing or the only paragraph."""
        opening, closing = self.paragraph[self.start], self.paragraph[self.end - 1]
        last = int(np.searchsorted(self.paragraph, opening, side="right")) - 1
        has_title = (
            opening < closing
            and last - self.start < MAX_TITLE_WORDS
            and self.words.text[self.words.ends[last] - 1] != "."
        )
        body = opening + has_title
        only = np.full(len(paragraph), body == closing)
        return [
            (paragraph == opening) & has_title,
            ((paragraph == body) | (paragraph < opening)) & ~only,
            (paragraph == closing) & ~only,
            only,
        ]


def _place_in_group(groups: Ints) -> NDArray[np.float64]:
    """From 0 for the first of a run of equal numbers to 1 for its last."""
    first, after = np.searchsorted(groups, groups), np.searchsorted(groups, groups, side="right")
    return (np.arange(len(groups)) - first) / np.maximum(after - first - 1, 1)
