"""A vector for each of a builder's units."""

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from thinc.api import to_numpy

from ..errors import ArgraphError

SOURCES = ("static", "transformer", "bundled")  # in the order that "auto" tries them

_LACKING = {
    "static": "has no word vectors",
    "transformer": "has no transformer",
    "bundled": "is not English, as the bundled encoder needs",
    "auto": "has no word vectors or transformer, and the bundled encoder reads only English",
}
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def available(nlp: Language) -> list[str]:
    """The sources that the pipeline has, best first."""
    assigned = {name for pipe in nlp.pipe_names for name in nlp.get_pipe_meta(pipe).assigns}
    vectors = nlp.vocab.vectors
    present = {
        "static": vectors.size > 0 and vectors.n_keys != 0,
        "transformer": "doc._.trf_data" in assigned,
        "bundled": nlp.lang == "en",
    }
    return [source for source in SOURCES if present[source]]


def missing(source: str) -> ArgraphError:
    return ArgraphError(
        f"The builder needs embeddings, but this pipeline {_LACKING[source]}: load one with "
        "vectors or a transformer (python -m spacy download en_core_web_lg, de_core_news_md, ...), "
        """or use config={"builder": "discourse"}, which needs none."""
    )


def static(doc: Doc, spans: list[Span]) -> NDArray[np.floating]:
    """[spans, width]: the mean word vector, as `Span.vector`, but blind to layout and quotes."""
    if doc.vocab.vectors.size == 0:
        raise missing("static")
    means = np.zeros((len(spans), doc.vocab.vectors_length))
    for mean, span in zip(means, spans, strict=True):
        words = [token.text.translate(_STRAIGHT_QUOTES) for token in span if not token.is_space]
        for word in words:
            mean += to_numpy(doc.vocab.get_vector(word))
        mean /= max(len(words), 1)
    return means


def transformer(doc: Doc, spans: list[Span]) -> NDArray[np.floating]:
    """[spans, width]: the mean of the last layer over each span's word pieces."""
    output = doc._.trf_data if Doc.has_extension("trf_data") else None
    if output is None:
        raise ArgraphError(
            "This Doc has no transformer output for the builder's embeddings: "
            "put the transformer before the argument_graph pipe, and run the whole pipeline."
        )
    if hasattr(output, "align"):  # spacy-transformers
        states = to_numpy(output.model_output.last_hidden_state)
        pieces = states.reshape(-1, states.shape[-1])[to_numpy(output.align.data).ravel()]
        lengths = output.align.lengths
    else:  # spacy-curated-transformers, as in en_core_web_trf
        pieces = to_numpy(output.last_hidden_layer_state.dataXd)
        lengths = output.last_hidden_layer_state.lengths
    if len(lengths) != len(doc):
        raise ArgraphError(
            "Tokens were merged or split after the transformer ran: do that before it."
        )
    offsets = np.concatenate([[0], np.cumsum(to_numpy(lengths))])
    rows = [pieces[offsets[span.start] : offsets[span.end]] for span in spans]
    return np.stack([row.sum(axis=0) / max(len(row), 1) for row in rows])
