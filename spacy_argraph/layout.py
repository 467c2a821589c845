"""Where the paragraphs, sentences and words of a text are, however it was typed or wrapped."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

WORD, SENTENCE, PARAGRAPH = 0, 1, 2  # the strength of the break before a word

_LINE_BREAK = "\r\n\x0b\x0c\x85\u2028\u2029"
_LINE = re.compile(rf"\S(?:[^{_LINE_BREAK}]*\S)?")
_NEWLINE = re.compile(rf"\r\n|[{_LINE_BREAK}]")
_MARKER = re.compile(r"(?:(?:#{1,6}|[-*+>•◦▪‣–]|\(?\d{1,2}[.)]|\(?[a-z]\))\s+)+")
_CLOSERS = "\"'”’»“)]*_"
_STOPS = ".!?…。！？"
_WRAP_WIDTHS = range(30, 133)


def paragraph_starts(text: str) -> list[int]:
    """The offset of each paragraph's first character.

    A blank line ends a paragraph. So does a single newline, unless the text is hard-wrapped;
    then only a line that stops short, or a list item, does.
    """
    lines = list(_LINE.finditer(text))
    if len(lines) < 2:
        return [line.start() for line in lines]
    lengths = [len(line[0]) for line in lines]
    # A line without spaces may be an address too long to wrap.
    width = max((len(line[0]) for line in lines if " " in line[0]), default=0)
    is_list = sum(bool(_MARKER.match(line[0])) for line in lines) > 1
    reach = {}  # for a line that may be wrapped: its length with the next word on it
    for i, (line, following) in enumerate(pairwise(lines)):
        blank = len(_NEWLINE.findall(text, line.end(), following.start())) > 1
        item = is_list and _MARKER.match(following[0])
        if not (blank or item or line[0].startswith("# ")):
            reach[i] = lengths[i] + 1 + len(following[0].split(maxsplit=1)[0])
    cut_off = [n for i, n in reach.items() if n > 0.8 * width and not ends_sentence(lines[i][0])]
    wrapped = width in _WRAP_WIDTHS and cut_off and 3 * len(cut_off) >= len(reach)
    full = min(width + 1, *cut_off) if wrapped else len(text) + 2
    return [line.start() for i, line in enumerate(lines) if reach.get(i - 1, 0) < full]


def marker_end(text: str, paragraph_start: int) -> int:
    """Where a paragraph's own words begin: after its bullet, number or heading sign, if any."""
    marker = _MARKER.match(text, paragraph_start)
    return marker.end() if marker else paragraph_start


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith(tuple(_STOPS))


@dataclass(frozen=True)
class Words:
    """The tokens of a text that carry content: all but white space and list markers."""

    text: str
    tokens: Ints  # each word's index among all tokens
    starts: Ints
    ends: Ints
    breaks: Ints  # WORD, SENTENCE or PARAGRAPH

    @classmethod
    def find(cls, text: str, starts: Ints, ends: Ints) -> "Words":
        """Pick the words out of tokens given by their character offsets."""
        paragraphs = paragraph_starts(text)
        content = np.array([0, *(marker_end(text, start) for start in paragraphs)])
        paragraph = np.searchsorted(paragraphs, starts, side="right")
        strings = [text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
        visible = np.array([not string.isspace() for string in strings], dtype=bool)
        tokens = np.flatnonzero(visible & (ends > content[paragraph]))
        starts, ends = starts[tokens], ends[tokens]
        breaks = np.zeros(len(tokens), dtype=np.int64)
        stopped, previous_end = False, 0
        for i, (token, start) in enumerate(zip(tokens.tolist(), starts.tolist(), strict=True)):
            string = strings[token]
            if string.strip(_STOPS) == "":
                stopped = True
            elif stopped and not (start == previous_end and string in _CLOSERS):
                breaks[i], stopped = SENTENCE, False
            previous_end = start + len(string)
        breaks[np.diff(paragraph[tokens], prepend=-1) > 0] = PARAGRAPH
        return cls(text, tokens, starts, ends, breaks)

    def __len__(self) -> int:
        return len(self.tokens)

    def covering(self, offsets: list[tuple[int, int]]) -> Ints:
        """[spans, 2]: the first word and the word after the last of each character span."""
        chars = np.array(offsets, dtype=np.int64).reshape(-1, 2)
        first = np.minimum(np.searchsorted(self.ends, chars[:, 0], side="right"), len(self) - 1)
        after = np.maximum(np.searchsorted(self.starts, chars[:, 1], side="left"), first + 1)
        return np.stack([first, after], axis=1)


def cut(breaks: Ints, limit: int) -> list[tuple[int, int]]:
    """Split a sequence into ranges of at most `limit` items and of similar size.

    `breaks[i]` says how good it is to cut before item i; the strongest break in reach wins.
    """
    ranges, start = [], 0
    while (left := len(breaks) - start) > limit:
        ideal = left / -(-left // limit)
        sizes = np.arange(max(int(ideal / 2), 1), limit + 1)
        size = int(sizes[np.argmax(breaks[start + sizes] * 2 * limit - np.abs(sizes - ideal))])
        ranges.append((start, start + size))
        start += size
    return [*ranges, (start, len(breaks))] if start < len(breaks) else ranges
