"""JSON Lines: a text in each record, and perhaps an id and a `meta` object."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from ..formats.options import Options
from ..formats.records import located, read_records
from ..graph import ArgumentGraph
from ..marks import ERROR, MARKS, marked
from .columns import Columns, matching


def rows(stream: IO[bytes], name: str, columns: Columns, notes: Options) -> Iterator[ArgumentGraph]:
    """The first record says which field is the text. Any record may lack the other fields."""
    text = None
    for place, record in read_records(stream, name):
        if text is None:
            with located(place):
                text = replace(columns, keep=()).among(list(record)).text or ""
        # Each name as this record spells it.
        wanted = (text, columns.id or "id", *columns.keep)
        spelt, key, *keep = (next(iter(matching(field, record)), field) for field in wanted)
        for field in keep:
            notes.note(f"records without {field!r}", field not in record)
        document = columns.document(record, Columns(spelt, key, tuple(keep)))
        if isinstance(meta := record.get("meta"), dict):
            own = {field: value for field, value in meta.items() if field not in MARKS}
            notes.note("meta fields replaced", len(meta) - len(own))
            document = replace(document, meta=own | dict(document.meta))
        if spelt not in record:
            document = marked(document, ERROR, f"{place}: The record has no {text!r}.")
        yield document
