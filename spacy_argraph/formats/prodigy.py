"""Prodigy's relation annotations, as `db-out` exports them. A relation runs from head to child."""

from collections.abc import Iterator
from typing import Any

from ..graph import ArgumentGraph
from .files import File, stem
from .options import Options
from .records import expecting, located, read_records
from .units import Offsets, structural_labels, trim


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    with file.open("rb") as stream:
        for number, (place, record) in enumerate(read_records(stream, file), 1):
            if record.get("answer") != "accept":
                options.note("answers not accepted, and skipped")
                continue
            with located(place), expecting("a Prodigy annotation"):
                graph = _to_graph(record, f"{stem(file)}-{number}")
            yield graph


def _to_graph(record: dict[str, Any], fallback_id: str) -> ArgumentGraph:
    text, meta = record["text"], dict(record.get("meta") or {})

    def offsets(span: dict[str, Any]) -> Offsets:
        return trim(text, span["start"], span["end"])

    relations = record.get("relations") or []
    ends = [r[end] for r in relations for end in ("head_span", "child_span")]
    # A relation may join tokens that were never marked as a span, and so have no label.
    labels = {offsets(span): span.get("label") for span in [*ends, *(record.get("spans") or [])]}
    index = {span: i for i, span in enumerate(labels)}
    links = [
        (index[offsets(r["head_span"])], index[offsets(r["child_span"])], r["label"])
        for r in relations
    ]
    implied = structural_labels(len(labels), links)
    components = [(*span, labels[span] or implied[i]) for span, i in index.items()]
    name = record.get("id", meta.get("id", fallback_id))
    return ArgumentGraph.build(text, components, links, id=str(name), meta=meta)
