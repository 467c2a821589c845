"""From words to the windows of word pieces that an encoder reads.

The encoder sees normalised text, so white space, wrapping and the shape of quotes change nothing.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .layout import PARAGRAPH, WORD, Ints, Words, cut

_INSIDE_WORD = WORD - 1
_PLAIN = str.maketrans("‘’‚‛“”„‟«»", '\'\'\'\'""""""', "\u00ad\u200b\u2060\ufeff")


@dataclass(frozen=True)
class Window:
    ids: Ints  # [pieces], special pieces included
    words: slice  # the words that have pieces here
    pool: NDArray[np.float32]  # [words, pieces]: summed over windows, each word's mean


class Windower:
    """Cuts a text into windows of at most `max_pieces`, at paragraphs and sentences if it can."""

    def __init__(self, tokenizer_json: str, max_pieces: int) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text
        probe = self.tokenizer.encode("a")
        content = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.prefix, self.suffix = probe.ids[: content[0]], probe.ids[content[-1] + 1 :]
        self.limit = max_pieces - len(self.prefix) - len(self.suffix)
        newline, pilcrow = (self.tokenizer.encode(s, add_special_tokens=False) for s in "\n¶")
        self.separator = newline.ids if "Ċ" in newline.tokens else pilcrow.ids

    def __call__(self, words: Words) -> Iterator[Window]:
        ids, first, after, breaks = self._pieces(words)
        weights = 1 / np.maximum(after - first, 1).astype(np.float32)
        for start, end in cut(breaks, self.limit):
            inside = slice(np.searchsorted(after, start, side="right"), np.searchsorted(first, end))
            places = np.arange(start - len(self.prefix), end + len(self.suffix))
            low, high = np.maximum(first[inside], start), np.minimum(after[inside], end)
            pool = ((places >= low[:, None]) & (places < high[:, None])) * weights[inside, None]
            if len(pool):
                yield Window(np.array(self.prefix + ids[start:end] + self.suffix), inside, pool)

    def _pieces(self, words: Words) -> tuple[list[int], Ints, Ints, Ints]:
        """All piece ids, each word's range of them, and the strength of the break before each."""
        ids: list[int] = []
        first, after = np.zeros((2, len(words)), dtype=np.int64)
        for a, b in pairwise([*np.flatnonzero(words.breaks == PARAGRAPH).tolist(), len(words)]):
            ids += self.separator if ids else []
            text, starts, ends = _normalised(words, a, b)
            encoding = self.tokenizer.encode(text, add_special_tokens=False)
            offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
            first[a:b] = len(ids) + np.searchsorted(offsets[:, 1], starts, side="right")
            after[a:b] = len(ids) + np.searchsorted(offsets[:, 0], ends)
            ids += encoding.ids
        breaks = np.full(len(ids) + 1, _INSIDE_WORD)
        np.maximum.at(breaks, first, words.breaks)
        return ids, first, after, breaks[:-1]


def _normalised(words: Words, a: int, b: int) -> tuple[str, list[int], list[int]]:
    """Words a to b with single spaces and plain characters, and their offsets in that string."""
    parts, starts, ends = [], [], []
    length, previous_end = 0, int(words.starts[a])
    for start, end in zip(words.starts[a:b].tolist(), words.ends[a:b].tolist(), strict=True):
        word = words.text[start:end]
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word.translate(_PLAIN))
            word = word.encode(errors="replace").decode()  # a lone surrogate is not UTF-8
        if start > previous_end:
            parts.append(" ")
            length += 1
        parts.append(word)
        starts.append(length)
        length += len(word)
        ends.append(length)
        previous_end = end
    return "".join(parts), starts, ends
