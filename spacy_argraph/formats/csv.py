"""A table with one row for each component, and one for a document that has none."""

import csv
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TextIO

from ..graph import ArgumentGraph, Relation
from ..marks import why_empty
from .display import field_text
from .options import Options

ENCODING = "utf-8-sig"  # without the mark, Excel misreads UTF-8
COLUMNS = (
    "id",
    "component",
    "label",
    "score",
    "text",
    "start",
    "end",
    "restates",
    "relation",
    "relation_score",
    "target",
    "target_text",
    "note",
)
_FORMULA = re.compile(r"[\t\r]|\s*[=+@＝＋＠－-]")
_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def write(graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options) -> None:
    # Any document can add a meta column, so the rows wait on disk until the header is known.
    keys: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        for number, graph in enumerate(graphs, 1):
            options.cannot_hold(graph, "unmarked texts")
            keys |= dict.fromkeys(graph.meta)
            rows = [{"id": graph.id or f"document {number}"} | row for row in _rows(graph)]
            spool.write(json.dumps([dict(graph.meta), rows]) + "\n")
        header = list(COLUMNS)
        for key in keys:
            name = key
            while name in header:
                name = f"meta.{name}"
            header.append(name)
        table = csv.writer(stream)
        table.writerow(_cell(name, options) for name in header)
        spool.seek(0)
        for meta, rows in map(json.loads, spool):
            for row in rows:
                values = (*map(row.get, COLUMNS), *map(meta.get, keys))
                table.writerow(_cell(value, options) for value in values)


def _rows(graph: ArgumentGraph) -> Iterator[dict[str, object]]:
    if not graph.components:
        yield {"note": why_empty(graph)}
    outgoing: defaultdict[int, list[Relation]] = defaultdict(list)
    for relation in graph.relations:
        outgoing[graph.index(relation.source)].append(relation)
    for i, c in enumerate(graph.components):
        links = outgoing[i]
        targets = [graph.node(r.target) for r in links]
        scored = any(r.score is not None for r in links)
        yield {
            "component": i + 1,
            "label": c.label,
            "score": c.score,
            "text": c.text,
            "start": c.start_char,
            "end": c.end_char,
            "restates": None if graph.node(c) == c else graph.index(graph.node(c)) + 1,
            "relation": " | ".join(r.label for r in links),
            "relation_score": " | ".join(field_text(r.score) for r in links if scored),
            "target": " | ".join(str(graph.index(target) + 1) for target in targets),
            "target_text": " | ".join(target.text for target in targets),
        }


def _cell(value: object, options: Options) -> str:
    """A value as text that no spreadsheet runs as a formula."""
    text = field_text(value)
    if isinstance(value, str) and _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        options.note("cells that could run as formulas given a leading '")
        return f"'{text}"
    return text
