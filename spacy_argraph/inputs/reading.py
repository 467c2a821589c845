"""Sources to documents, one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from ..errors import ArgraphError
from ..formats.options import Options
from ..graph import ArgumentGraph
from ..marks import ERROR
from .columns import Columns
from .sources import Source

_COUNTABLE = 2**24  # bytes of tables that are worth reading twice for a progress bar


def read_documents(
    sources: Sequence[Source], columns: Columns, notes: Options
) -> Iterator[ArgumentGraph]:
    """A document that cannot be read keeps its place, with the error in its meta.

    A table that cannot be read ends the reading, since nothing says how many rows it hides.
    """
    if columns.chosen and not any(source.is_table for source in sources):
        raise ArgraphError("Only CSV, JSON Lines and Parquet inputs have columns to choose from.")
    for source in sources:
        if source.is_table:
            yield from _rows(source, columns, notes)
        else:
            yield _document(source, notes)


def count_documents(sources: Sequence[Source], columns: Columns) -> int | None:
    """How many documents there are, where that is quick to find out."""
    tables = [source for source in sources if source.is_table]
    sizes = (
        s.file.stat().st_size if isinstance(s.file, Path) and s.file.is_file() else _COUNTABLE
        for s in tables
    )
    if sum(sizes) >= _COUNTABLE:
        return None
    try:
        rows = sum(1 for _ in read_documents(tables, columns, Options()))
    except ArgraphError:
        return None  # the run itself reports it, after the documents before it
    return rows + len(sources) - len(tables)


def _rows(source: Source, columns: Columns, notes: Options) -> Iterator[ArgumentGraph]:
    module = import_module(f".{source.kind}", __package__)
    with source.open() as stream:
        rows = module.rows(stream, source.place, columns, notes)
        for number, row in enumerate(rows, 1):
            yield row if row.id else replace(row, id=f"{source.name}-{number}")


def _document(source: Source, notes: Options) -> ArgumentGraph:
    module = import_module(f".{source.kind}", __package__)
    try:
        with source.open() as stream:
            data = stream.read()
        text = module.read(data, notes) if data else ""
    except (ArgraphError, OSError) as error:
        reason = f"{error.strerror}." if isinstance(error, OSError) else error
        return ArgumentGraph("", id=source.name, meta={ERROR: f"{source.place}: {reason}"})
    return ArgumentGraph(text, id=source.name)
