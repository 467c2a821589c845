"""The `argument_graph` factory. spaCy imports this at start-up, so the engines load on demand."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from thinc.api import Model

from .errors import ArgraphError
from .roles import Roles


@Language.factory(
    "argument_graph",
    assigns=["doc.spans", "doc._.argument_graph"],
    default_config={
        "model": None,
        "builder": None,
        "compiled": False,
        "given_spans": None,
        "roles": {},
        "threads": None,
        "embeddings": "auto",
        "keep_major_claim": False,
        "options": {},
        "scorer": {"@scorers": "spacy_argraph.scorer.v1"},
    },
    default_score_weights={
        "span_f": 0.0,
        "component_f": 0.25,
        "relation_f": 0.25,
        "gold_type_f": 0.25,
        "gold_link_f": 0.25,
        "gold_label_f": 0.0,
    },
)
def make_argument_graph(
    nlp: Language,
    name: str,
    model: Model | None,
    builder: str | None,
    compiled: bool,
    given_spans: str | None,
    roles: dict[str, Any],
    threads: int | None,
    embeddings: str,
    keep_major_claim: bool,
    options: dict[str, Any],
    scorer: Callable | None,
) -> Pipe:
    """Choose the engine: a builder, a trainable model, a compiled parser or the bundled one."""
    if (model is not None) + (builder is not None) + compiled > 1:
        raise ArgraphError(
            "Set only one of 'builder' (unsupervised), 'model' (trainable) and 'compiled'."
        )
    if builder is None and (embeddings != "auto" or keep_major_claim or options):
        raise ArgraphError("'embeddings', 'keep_major_claim' and 'options' need a 'builder'.")
    if threads is not None and threads < 1:
        raise ArgraphError(f"'threads' must be at least 1, not {threads}.")
    common: dict[str, Any] = {
        "given_spans": given_spans,
        "roles": Roles.from_dict(roles),
        "scorer": scorer,
    }
    if builder is not None:
        from .pipes.builder import BuilderPipe

        return BuilderPipe(
            nlp,
            name,
            builder=builder,
            embeddings=embeddings,
            keep_major_claim=keep_major_claim,
            options=options,
            threads=threads,
            **common,
        )
    if model is not None:
        from .piece_spans import bind_tokenizers
        from .pipes.trainable import TrainableParser

        bind_tokenizers([model, *(getattr(pipe, "model", None) for _, pipe in nlp.components)])
        return TrainableParser(nlp.vocab, model, name, **common)
    if not compiled and nlp.lang != "en":
        raise ArgraphError(
            f"The bundled parser reads English, and this pipeline is {nlp.lang!r}: use a builder, "
            'config={"builder": "discourse"}, or train a model, '
            'config={"model": {"@architectures": "spacy_argraph.GraphParser.v1", ...}}.'
        )
    from .pipes.compiled import CompiledParser

    return CompiledParser(name, bundled=not compiled, threads=threads, **common)
