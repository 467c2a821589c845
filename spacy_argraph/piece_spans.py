"""A span getter for spacy-transformers that cannot overflow a window, which it would truncate."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from thinc.api import Model

from .annotations import words_of
from .layout import WORD, cut

_SLACK = 8  # for special pieces, and for a first word that splits otherwise without its space


class PieceSpans:
    """Splits documents into spans of at most `max_pieces`, at paragraphs if it can."""

    def __init__(self, max_pieces: int) -> None:
        self.max_pieces = max_pieces
        self.transformer: Any = None  # the layer whose tokenizer counts; see `bind_tokenizers`

    def __call__(self, docs: Iterable[Doc]) -> list[list[Span]]:
        return [self._split(doc) if len(doc) else [] for doc in docs]

    def _split(self, doc: Doc) -> list[Span]:
        if self.transformer is None:  # a piece has at least one byte
            counts = np.array([len(token.text_with_ws.encode()) for token in doc])
        else:
            texts = [(doc[t.i - 1].whitespace_ if t.i else "") + t.text for t in doc]
            pieces = self.transformer.tokenizer(texts, add_special_tokens=False, verbose=False)
            counts = np.array([max(len(ids), 1) for ids in pieces["input_ids"]])
        words, firsts = words_of(doc), np.cumsum(counts) - counts
        breaks = np.full(counts.sum(), WORD - 2)
        breaks[firsts] = WORD - 1
        breaks[firsts[words.tokens]] = words.breaks
        # A cut inside a token is moved to both its edges, so a huge token has a window to itself.
        cuts = [start for start, _ in cut(breaks, self.max_pieces - _SLACK)]
        before, after = np.searchsorted(firsts, cuts, "right") - 1, np.searchsorted(firsts, cuts)
        edges = np.unique([*before, *after, len(doc)]).tolist()
        return [doc[a:b] for a, b in pairwise(edges)]


def bind_tokenizers(models: Iterable[object]) -> None:
    """Tell each `PieceSpans` in these models its transformer, which a span getter is not given."""
    for model in models:
        for node in model.walk() if isinstance(model, Model) else ():
            if isinstance(getter := node.attrs.get("get_spans"), PieceSpans):
                getter.transformer = node
