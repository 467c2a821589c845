"""A builder's units: sentences or given spans, and where each stands in the text."""

from bisect import bisect_right
from itertools import pairwise

import numpy as np
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token

from ..annotations import words_of
from ..builders.discourse import Unit
from ..layout import PARAGRAPH, paragraph_starts


def sentences(doc: Doc) -> list[Span]:
    """The pipeline's sentences, else a sentencizer's, cut at paragraphs.

    They hold no list marker and no white space at their edges. Punctuation alone is no sentence.
    """
    found = words_of(doc)
    words = [doc[i] for i in found.tokens.tolist()]
    if doc.has_annotation("SENT_START"):
        firsts = np.searchsorted(found.tokens, [sentence.start for sentence in doc.sents]).tolist()
    else:
        firsts = _sentencize(doc, words)
    edges = sorted({*firsts, *np.flatnonzero(found.breaks == PARAGRAPH).tolist(), len(words)})
    return [
        doc[words[first].i : words[after - 1].i + 1]
        for first, after in pairwise(edges)
        if not all(word.is_punct for word in words[first:after])
    ]


def in_context(doc: Doc, spans: list[Span], all_sentences: list[Span]) -> list[Unit]:
    """Each span with its paragraph, its sentence, and the words of that sentence before it."""
    text = doc.text
    paragraphs = paragraph_starts(text)
    starts = [0, *(sentence.start_char for sentence in all_sentences)]
    ends = [0, *(sentence.end_char for sentence in all_sentences)]
    units, previous_end = [], 0
    for span in spans:
        start = next((token.idx for token in span if not token.is_space), span.start_char)
        sentence = bisect_right(starts, start) - 1
        end = max(ends[sentence], span.end_char)
        units.append(
            Unit(
                text=text[start : span.end_char],
                lead_in=text[max(starts[sentence], previous_end) : start],
                stop=text[max(end - 4, start) : end].rstrip(),
                sentence=sentence,
                paragraph=bisect_right(paragraphs, start),
            )
        )
        previous_end = span.end_char
    return units


def _sentencize(doc: Doc, words: list[Token]) -> list[int]:
    """The words that start a sentence. The sentencizer sees no white space, so none matters."""
    plain = Doc(doc.vocab, words=[word.text for word in words])
    firsts = []
    for first in np.flatnonzero(Sentencizer().predict([plain])[0]).tolist():
        opener = first  # the sentencizer leaves an opening quote with the sentence before
        while opener and words[opener - 1].is_punct and _touch(words[opener - 1], words[opener]):
            opener -= 1
        firsts.append(first if opener and _touch(words[opener - 1], words[opener]) else opener)
    return firsts


def _touch(left: Token, right: Token) -> bool:
    return left.idx + len(left) == right.idx
