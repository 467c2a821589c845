"""`spacy-argraph evaluate`: scoring a pipeline, a builder or a file of predictions."""

import json
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any, Literal

import typer

from ..annotations import COMPONENTS
from ..errors import ArgraphError
from ..formats import read_graphs
from ..formats.output import check_output
from ..formats.predictions import read_predictions, write_predictions
from .pipeline import BuilderOption, LangOption, PipelineOption, load_pipeline

_ROWS = {
    "From raw text": {
        "span_f": "Span F1",
        "component_f": "Component F1 (span and type)",
        "link_f": "Link F1",
        "relation_f": "Relation F1 (link and label)",
        "attachment_f": "Attachment F1 (one item a component)",
        "component_calibration_error": "Calibration error, components",
        "relation_calibration_error": "Calibration error, relations",
    },
    "On gold spans": {
        "gold_type_f": "Component type, macro F1",
        "gold_frequent_type_f": "Component type, macro F1 of frequent types",
        "gold_link_f": "Link F1",
        "gold_no_link_f": "No link, F1",
        "gold_link_macro_f": "Link, macro F1",
        "gold_label_f": "Relation type, macro F1",
        "gold_average_f": "Mean of the three macro F1",
        "gold_component_calibration_error": "Calibration error, components",
        "gold_relation_calibration_error": "Calibration error, relations",
    },
    "On gold spans, without links to a thesis": {
        "gold_premise_link_f": "Link F1",
        "gold_premise_no_link_f": "No link, F1",
        "gold_premise_link_macro_f": "Link, macro F1",
        "gold_premise_label_f": "Relation type, macro F1",
        "gold_premise_average_f": "Mean of the three macro F1",
    },
    "On gold spans, as trees": {
        "tree_time_ms": "Time a document, ms",
        "tree_edit": "Edit similarity",
        "tree_edit_paper": "Edit similarity by graphkit-learn",
        "tree_jaccard": "Jaccard similarity",
        "tree_major_claim": "Major claim agreement",
        "tree_breadth": "Breadth similarity",
        "tree_depth": "Depth similarity",
    },
}


def evaluate(
    source: Annotated[Path, typer.Argument(metavar="GOLD", help="Annotated data in any format.")],
    pipeline: PipelineOption = None,
    builder: BuilderOption = None,
    lang: LangOption = "en",
    predictions: Annotated[
        Path | None, typer.Option(help="Score this JSON Lines file, and run no pipeline.")
    ] = None,
    spans: Annotated[
        Literal["raw", "given", "both"],
        typer.Option(help="Predict from raw text, on the gold spans, or both."),
    ] = "both",
    match: Annotated[
        Literal["exact", "overlap"],
        typer.Option(help="Spans match exactly, or when they share over half of the longer."),
    ] = "exact",
    keep_major_claim: Annotated[
        bool, typer.Option("--keep-major-claim", help="Give a builder the gold major claim.")
    ] = False,
    bootstrap: Annotated[
        int, typer.Option(min=0, help="Add 95% intervals from this many resamples.")
    ] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    save_predictions: Annotated[
        str | None,
        typer.Option(metavar="RUN", help="Write RUN.raw.jsonl and RUN.given.jsonl, without texts."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite saved predictions.")] = False,
) -> None:
    """Score a pipeline, a builder or a file of predictions against annotated data."""
    from ..evaluation import has_gold_spans, predict_given, predict_raw, summarize

    if predictions and (pipeline or builder or save_predictions or keep_major_claim):
        raise ArgraphError("--predictions scores a file, so it takes no option for a pipeline.")
    gold = list(read_graphs(source))
    if not any(graph.components for graph in gold):
        raise ArgraphError(f"{source} has no components to score against.")
    if keep_major_claim and spans == "raw":
        raise ArgraphError("--keep-major-claim needs the gold spans, so not --spans raw.")
    modes = ["given"] if keep_major_claim else ["raw", "given"] if spans == "both" else [spans]
    settings: dict[str, Any] = {"overlap": match == "overlap", "resamples": bootstrap}
    scores: dict[str, Any] = {"documents": len(gold)}
    if predictions:
        predicted = read_predictions(predictions, gold)
        if not has_gold_spans(gold, predicted):
            if spans == "given":
                raise ArgraphError(f"The components in {predictions} are not the gold ones.")
            modes = ["raw"]
        for mode in modes:
            scores |= summarize(gold, predicted, given=mode == "given", **settings)
    else:
        files = {m: Path(f"{save_predictions}.{m}.jsonl") for m in modes if save_predictions}
        for file in files.values():
            check_output(file, force=force, inputs=[source])
        config = {"keep_major_claim": True, "given_spans": COMPONENTS} if keep_major_claim else {}
        nlp = load_pipeline(pipeline, builder, lang, **config)
        for mode in modes:
            start = perf_counter()
            predicted = (predict_given if mode == "given" else predict_raw)(nlp, gold)
            seconds = perf_counter() - start
            scores |= summarize(gold, predicted, given=mode == "given", seconds=seconds, **settings)
            if files:
                write_predictions(predicted, files[mode])
    print(json.dumps(scores, indent=1) if as_json else "\n".join(_table(scores)))


def _table(scores: dict[str, Any]) -> Iterator[str]:
    yield f"{scores['documents']:,} documents"
    for title, rows in _ROWS.items():
        if rows.keys() & scores.keys():
            yield f"\n{title}"
        for key, name in rows.items():
            if key not in scores:
                continue
            value = f"{scores[key]:7.3f}" if key.startswith("tree") else f"{scores[key]:7.1%}"
            interval = scores.get(f"{key}_interval")
            yield f"  {name:44}{value}" + (
                "  ({:.1%} to {:.1%})".format(*interval) if interval else ""
            )
            for label, prf in scores.get(key.removesuffix("_f") + "_per_type", {}).items():
                yield f"    {label:42}{prf['f']:7.1%}"
