"""The functions that configs name. Each imports its heavy parts only when it is used."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from .errors import needs_extra


@registry.architectures("spacy_argraph.AutoAM.v1")
def autoam(
    tok2vec: Model[list[Doc], list[Floats2d]],
    find_spans: bool = True,
    attention: bool = True,
    distance: bool = True,
    stratified_rates: bool = True,
    component_rate: float = 2e-4,
    relation_rate: float = 2e-3,
    hidden: int = 512,
    dropout: float = 0.2,
    frozen_layers: int = 0,
    mixed_precision: bool = True,
    relation_weight: float = 1.0,
) -> Model:
    with needs_extra("train", "AutoAM"):
        from .architectures import ParserModel, Settings
    settings = Settings(
        find_spans=find_spans,
        structure="graph",
        dropout=dropout,
        component_rate=component_rate if stratified_rates else None,
        relation_rate=relation_rate if stratified_rates else None,
        frozen_layers=frozen_layers,
        mixed_precision=mixed_precision,
    )
    return ParserModel(
        "autoam",
        tok2vec,
        settings,
        hidden=hidden,
        attention=attention,
        distance=distance,
        relation_weight=relation_weight,
    )


@registry.architectures("spacy_argraph.GraphParser.v1")
def graph_parser(
    tok2vec: Model[list[Doc], list[Floats2d]],
    find_spans: bool = True,
    structure: str = "auto",
    head_rate: float = 1e-3,
    hidden: int = 256,
    dropout: float = 0.2,
    frozen_layers: int = 0,
    mixed_precision: bool = True,
    pair_rounds: int = 0,
    consistency: float = 0.0,
) -> Model:
    with needs_extra("train", "GraphParser"):
        from .architectures import ParserModel, Settings
    settings = Settings(
        find_spans=find_spans,
        structure=structure,
        dropout=dropout,
        component_rate=head_rate,
        relation_rate=head_rate,
        frozen_layers=frozen_layers,
        mixed_precision=mixed_precision,
        consistency=consistency,
    )
    return ParserModel("graph_parser", tok2vec, settings, hidden=hidden, pair_rounds=pair_rounds)


@registry.architectures("spacy_argraph.Encoder.v1")
def encoder(
    name: str, max_pieces: int = 256, dropped_layers: int = 0, side_layer: int = 0
) -> Model[list[Doc], list[Floats2d]]:
    with needs_extra("train", "A trainable encoder"):
        from .encoder import build_encoder
    return build_encoder(name, max_pieces, dropped_layers, side_layer)


@registry.scorers("spacy_argraph.scorer.v1")
def scorer(overlap: bool = False) -> Callable:
    from .scorer import score_examples

    return partial(score_examples, overlap=overlap)


@registry.misc("spacy_argraph.piece_spans.v1")
def piece_spans(max_pieces: int = 512) -> Callable:
    from .piece_spans import PieceSpans

    return PieceSpans(max_pieces)


@registry.misc("spacy_argraph.steps.v1")
def steps(path: Path | None, batch_size: int, epochs: float) -> int:
    from .training import count_steps

    return count_steps(path, batch_size, epochs)


@registry.callbacks("spacy_argraph.calibrate.v1")
def calibrate(path: Path | None, choose_threshold: bool = True) -> Callable:
    from .training import calibrate_pipeline

    return partial(calibrate_pipeline, path=cast(Path, path), choose_threshold=choose_threshold)


@registry.callbacks("spacy_argraph.threshold.v1")
def threshold(path: Path | None, every: int) -> Callable:
    from .training import update_threshold

    return partial(update_threshold, path=cast(Path, path), every=every)


@registry.callbacks("spacy_argraph.early_stopping.v1")
def early_stopping(score: str, min_epochs: int, patience: int) -> Callable:
    from .training import EarlyStopping

    return EarlyStopping(score, min_epochs, patience)
