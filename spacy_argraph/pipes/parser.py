"""What the trainable and the compiled parser share: all but computing vectors and scores."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import given_spans, set_graph, words_of
from ..features import Floats32
from ..graph import ArgumentGraph
from ..layout import Words
from ..parsing import Networks, parse
from ..roles import Roles
from ..scheme import Scheme


class Parser:
    given_spans: str | None
    roles: Roles
    scorer: Callable | None

    @property
    def scheme(self) -> Scheme:
        raise NotImplementedError

    @property
    def networks(self) -> Networks:
        raise NotImplementedError

    def encode(self, doc: Doc, words: Words) -> Floats32:
        """[words, width]"""
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> list[ArgumentGraph]:
        """Each document is encoded on its own, so its graph never depends on its batch."""
        return [self._parse(doc, given=self._given_offsets(doc)) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], graphs: Iterable[ArgumentGraph]) -> None:
        for doc, graph in zip(docs, graphs, strict=True):
            set_graph(doc, graph)

    def on_gold_spans(self, doc: Doc, gold: ArgumentGraph) -> ArgumentGraph:
        """The graph over the gold components, with a label for every gold link in its meta."""
        return replace(self._parse(doc, **gold_question(gold)), id=gold.id)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(examples, **kwargs, on_gold_spans=self.on_gold_spans)

    def _parse(self, doc: Doc, **question: Any) -> ArgumentGraph:
        scheme, words = self.scheme, words_of(doc)
        return parse(words, self.encode(doc, words), self.networks, scheme, self.roles, **question)

    def _given_offsets(self, doc: Doc) -> list[tuple[int, int]] | None:
        if self.given_spans is None:
            return None
        return [(span.start_char, span.end_char) for span in given_spans(doc, self.given_spans)]


def gold_question(gold: ArgumentGraph) -> dict[str, Any]:
    """The arguments with which `parse` predicts on a gold graph's components."""
    return {
        "given": [(c.start_char, c.end_char) for c in gold.components],
        "gold_links": [(gold.index(r.source), gold.index(r.target)) for r in gold.relations],
    }
