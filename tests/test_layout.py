import textwrap

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_argraph.annotations import words_of
from spacy_argraph.layout import SENTENCE, cut, paragraph_starts

PARAGRAPHS = [
    "Keep the pool open",
    "The town pool should stay open through the winter, because it is the only place where "
    "older residents can exercise without pain. Many of them come every day.",
    "Heating it is expensive. Still, the new cover has halved the bill, and the school pays for "
    "two lanes on weekday mornings.",
    "So let us keep it.",
]


def first_words(text):
    return [text[start:].split()[0] for start in paragraph_starts(text)]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n", "\r\n\r\n", "\n \n\n"])
@pytest.mark.parametrize("width", [50, 72, 10_000])
def test_paragraphs_are_found_however_the_text_is_wrapped(gap, width):
    newline = "\r\n" if "\r" in gap else "\n"
    text = gap.join(newline.join(textwrap.wrap(p, width)) for p in PARAGRAPHS)
    assert first_words(text) == ["Keep", "The", "Heating", "So"]


def test_short_lines_and_list_items_are_paragraphs():
    assert first_words("Dear council,\nKeep the pool open all year round.\nThanks") == [
        "Dear",
        "Keep",
        "Thanks",
    ]
    assert (
        len(paragraph_starts("- the pool is the only one in the county\n- it is cheap to run")) == 2
    )


def test_markers_and_white_space_are_not_words():
    doc = spacy.blank("en")('# Pool\n\n- It is "cheap."  Really.\n2. A 5 - 3 vote')
    words = words_of(doc)
    assert (
        " ".join(doc[int(i)].text for i in words.tokens)
        == 'Pool It is " cheap . " Really . A 5 - 3 vote'
    )
    starts = [doc[int(i)].text for i in words.tokens[words.breaks >= SENTENCE]]
    assert starts == ["Pool", "It", "Really", "A"]


@given(st.lists(st.integers(0, 2), max_size=80), st.integers(1, 20))
def test_cut_covers_everything_within_the_limit(breaks, limit):
    ranges = cut(np.array(breaks, dtype=int), limit)
    assert [i for a, b in ranges for i in range(a, b)] == list(range(len(breaks)))
    assert all(0 < b - a <= limit for a, b in ranges)


def test_cut_prefers_the_strongest_break():
    assert cut(np.array([2, 0, 0, 2, 0, 1, 0, 0, 0, 0]), 8) == [(0, 3), (3, 10)]
