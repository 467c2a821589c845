"""What happens to one document, in whichever process."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from spacy.language import Language

from ..annotations import detached, get_graph
from ..errors import ArgraphError
from ..graph import ArgumentGraph
from ..marks import EMPTY, ERROR, PIPELINE, marked

_TRIAL = "The ferry should stay. It is the only way to the clinic. It is cheap."


@dataclass
class Job:
    """Workers get it before it has loaded its pipeline, and each loads its own on first use."""

    load: Callable[[], Language]
    description: Mapping[str, str]
    min_score: float | None = None
    max_length: int | None = None

    @property
    def stamp(self) -> dict[str, object]:
        """What each record says of its maker."""
        return {**self.description, **({"min_score": self.min_score} if self.min_score else {})}

    @cached_property
    def nlp(self) -> Language:
        nlp = self.load()
        nlp(_TRIAL)  # a pipeline that cannot work fails here, once, and not on every document
        nlp.max_length = self.max_length or nlp.max_length
        return nlp

    def __call__(self, document: ArgumentGraph) -> ArgumentGraph:
        """The document's graph or, if it fails, the document with the error in its meta."""
        nlp = self.nlp
        document = marked(document, PIPELINE, self.stamp)
        if ERROR in document.meta:
            return document
        if not document.text.strip():
            return marked(document, EMPTY, True)
        with nlp.memory_zone():  # or every new word would stay in the vocabulary
            try:
                return replace(self._parse(document.text), id=document.id, meta=document.meta)
            except Exception as error:
                kind = "" if isinstance(error, ArgraphError) else f"{type(error).__name__}: "
                return marked(document, ERROR, kind + " ".join(str(error).split()))

    def _parse(self, text: str) -> ArgumentGraph:
        if len(text) > self.nlp.max_length:
            raise ArgraphError(
                f"The text has {len(text):,} characters and the limit is "
                f"{self.nlp.max_length:,}: raise --max-length, or split the text."
            )
        graph = get_graph(self.nlp(text))
        if graph is None:
            raise ArgraphError("The pipeline made no graph.")
        floor = self.min_score or 0
        certain = tuple(r for r in graph.relations if r.score is None or r.score >= floor)
        return detached(replace(graph, relations=certain))
