"""CSV and TSV as spreadsheets save them: any usual delimiter, a title above the header."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from ..errors import ArgraphError
from ..formats.options import Options
from ..formats.records import located
from ..graph import ArgumentGraph
from ..marks import ERROR
from . import text
from .columns import Columns

DELIMITERS = ",;\t|"
HEADER_LINES = 50  # the header is among a file's first so many lines
_CHUNK = 2**16  # bytes decoded at a time


def rows(stream: IO[bytes], name: str, columns: Columns, notes: Options) -> Iterator[ArgumentGraph]:
    csv.field_size_limit(2**31 - 1)
    lines = _lines(stream, name, notes)
    head = list(islice(lines, HEADER_LINES))
    with located(name):
        delimiter, above, header = _find_header(head, columns)
        spelt = columns.among(header)
    for line, cells in islice(_records(chain(head, lines), delimiter, name), above + 1, None):
        # In a table of one column, "" is an empty text and not an empty row.
        if not (_filled(cells) or len(cells) == len(header) == 1):
            continue
        if cells == header and len(header) > 1:
            notes.note("repeated headers skipped")
        elif _filled(cells[len(header) :]):
            # The cells have shifted, so any of them may be from a column that must stay out.
            problem = f"The row has more cells than the header: quote texts with {delimiter!r}."
            yield ArgumentGraph("", meta={ERROR: f"{name}, line {line}: {problem}"})
        else:
            notes.note("rows with fewer cells than the header", len(cells) < len(header))
            row = {key: cell.strip() for key, cell in zip(header, cells, strict=False)}
            yield columns.document(row, spelt)


def _lines(stream: IO[bytes], name: str, notes: Options) -> Iterator[str]:
    while chunk := stream.read(_CHUNK):
        # In UTF-16 no byte marks a line's end.
        whole = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        with located(name):
            decoded = text.read(chunk + (stream.read() if whole else stream.readline()), notes)
        yield from io.StringIO(decoded, newline="")


def _records(lines: Iterable[str], delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells. Strict, since a stray quote would swallow rows."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ArgraphError(
            f"{name}, line {line}: The row's quotes do not pair up ({error}); "
            'within a quoted text, write a quote as "".'
        ) from None


def _find_header(head: list[str], columns: Columns) -> tuple[str, int, list[str]]:
    """The delimiter, the number of rows above the header, and the header."""
    tables = {d: list(csv.reader(head, delimiter=d, skipinitialspace=True)) for d in DELIMITERS}
    found = [(d, i, row) for d in DELIMITERS for i, row in enumerate(tables[d]) if _filled(row)]
    if not found:
        raise ArgraphError("The table is empty.")

    def is_header(delimiter: str, i: int, row: list[str]) -> bool:
        if not columns.for_text(row):
            return False
        if _filled(row) > 1:  # not a row of data that happens to hold a usual name
            above = max(map(_filled, tables[delimiter][:i]), default=0)
            return bool(columns.text) or above < len(row)
        # Not a title such as "Comments" above a table.
        widths = ([len(r) for r in table[i + 1 : -1] if _filled(r)] for table in tables.values())
        return len(row) == 1 and not any(len(w) > 1 and min(w) == max(w) > 1 for w in widths)

    headers = sorted((f for f in found if is_header(*f)), key=lambda f: (len(f[2]) == 1, f[1]))
    if headers:
        return headers[0]
    # The likeliest header: its names are for the message, unless one is chosen after all.
    delimiter = max(DELIMITERS, key=lambda d: _regular(tables[d]))
    return max(
        (f for f in found if f[0] == delimiter), key=lambda f: len(f[2]) * (_filled(f[2]) > 1)
    )


def _regular(table: list[list[str]]) -> int:
    """How many rows share the commonest number of cells above one."""
    widths = [len(row) for row in table if len(row) > 1]
    return max(map(widths.count, widths), default=0)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
