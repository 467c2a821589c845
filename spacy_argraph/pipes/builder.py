"""The `argument_graph` pipe with an unsupervised builder."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span

from .. import annotations, builders
from ..builders.discourse import discourse
from ..errors import ArgraphError
from ..formats.units import structural_labels
from ..graph import ArgumentGraph
from ..roles import Roles
from . import embeddings as sources
from .units import in_context, sentences

LABELS = ("MajorClaim", "Claim", "Premise")
CHOICE_FILE = "embeddings.json"


class BuilderPipe(Pipe):
    """Builds one tree over a document's sentences or given spans."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        builder: str,
        embeddings: str,
        keep_major_claim: bool,
        options: dict[str, Any],
        threads: int | None,
        given_spans: str | None,
        roles: Roles,
        scorer: Callable | None,
    ) -> None:
        self.function = builders.get_builder(builder)
        builders.check_options(self.function, options)
        if embeddings not in ("auto", *sources.SOURCES):
            raise ArgraphError(
                f"'embeddings' must be auto, {', '.join(sources.SOURCES)}, not {embeddings!r}."
            )
        if embeddings == "bundled" and embeddings not in sources.available(nlp):
            raise sources.missing(embeddings)
        if keep_major_claim and given_spans is None:
            raise ArgraphError("'keep_major_claim' needs 'given_spans', with a MajorClaim in them.")
        self.nlp, self.name, self.builder, self.options = nlp, name, builder, options
        self.setting = self.embeddings = embeddings
        self.given_spans, self.keep_major_claim = given_spans, keep_major_claim
        self.threads, self.scorer = threads, scorer
        # The user's thesis labels mark the given root; the pipe's own labels keep their meaning.
        self.thesis_labels = roles.thesis | {LABELS[0]}
        links = ("support", "attack") if builder == "discourse" else ("link",)
        self.roles = replace(
            roles,
            thesis=frozenset(LABELS[:1]),
            claim=roles.claim | {LABELS[1]},
            support=roles.support | {"support"},
            attack=roles.attack | {"attack"},
        ).for_labels(LABELS, links)

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS

    def __call__(self, doc: Doc) -> Doc:
        annotations.set_graph(doc, self.predict(doc))
        return doc

    def predict(self, doc: Doc) -> ArgumentGraph:
        """The document's tree, without storing it."""
        if self._choose_embeddings() == "auto":
            raise sources.missing("auto")
        key = self.given_spans
        spans = sentences(doc) if key is None else annotations.given_spans(doc, key)
        builders.check_size(len(spans))
        if not spans:
            return ArgumentGraph(doc.text, roles=self.roles)
        marked = (i for i, span in enumerate(spans) if span.label_ in self.thesis_labels)
        root = next(marked, None) if self.keep_major_claim else None
        if self.builder == "discourse":
            units = in_context(doc, spans, spans if key is None else sentences(doc))
            vectors = None if self.embeddings == "none" else self._embed(doc, spans).astype(float)
            parents, attacks = discourse(units, vectors, doc.lang_, root)
            kinds = ["attack" if attack else "support" for attack in attacks]
        else:
            parents = builders.build_tree(
                self._embed(doc, spans), self.function, root, **self.options
            )
            kinds = ["link"] * len(spans)
        links = [(i, parent, kinds[i]) for i, parent in enumerate(parents) if parent is not None]
        labels = structural_labels(len(spans), links)
        components = [(s.start_char, s.end_char, x) for s, x in zip(spans, labels, strict=True)]
        return ArgumentGraph.build(doc.text, components, links, roles=self.roles)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps([self.builder, self._choose_embeddings()]).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        builder, choice = json.loads(data)
        # Settings that were overridden on loading win over the saved choice.
        if self.setting == "auto" and (choice != "none" or builder == self.builder):
            self.embeddings = choice
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, CHOICE_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, CHOICE_FILE).read_bytes())

    def _choose_embeddings(self) -> str:
        """Settle "auto" on first use: a pipeline that is being loaded has no vectors yet."""
        if self.embeddings == "auto":
            found = ["none"] if self.builder == "random" else sources.available(self.nlp)
            if self.builder == "discourse":  # embeddings help it too little to load an encoder
                found = [source for source in found if source != "bundled"] + ["none"]
            self.embeddings = next(iter(found), "auto")
        return self.embeddings

    def _embed(self, doc: Doc, spans: list[Span]) -> NDArray[np.floating]:
        if self.embeddings == "static":
            return sources.static(doc, spans)
        if self.embeddings == "transformer":
            return sources.transformer(doc, spans)
        if self.embeddings == "bundled":
            return self._encoder.embed(doc, spans)
        # `random` needs only something that tells one text from another, for its seed.
        return np.array([[sum(map(str.isalnum, span.text))] for span in spans], dtype=float)

    @cached_property
    def _encoder(self) -> Any:
        from ..runtime import BundledEncoder

        return BundledEncoder(self.threads)
