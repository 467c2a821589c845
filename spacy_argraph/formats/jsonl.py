"""The project's own JSON Lines format, which holds everything."""

from collections.abc import Iterable, Iterator
from typing import TextIO

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .files import File
from .options import Options
from .records import dumps, located, read_records

_FIELDS = {"id", "text", "components", "relations", "meta", "roles"}
# JSON allows these in a string, but many tools end a line at them.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def read(file: File, options: Options) -> Iterator[ArgumentGraph]:
    with file.open("rb") as stream:
        for place, record in read_records(stream, file):
            with located(f"{place} (document {record['id']!r})" if record.get("id") else place):
                if "spans" in record and "components" not in record:
                    raise ArgraphError("This looks like Prodigy's format: use --from prodigy.")
                graph = ArgumentGraph.from_dict(record)
            options.note("fields outside 'meta' left out", len(record.keys() - _FIELDS))
            yield graph


def write(graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options) -> None:
    for graph in graphs:
        stream.write(dumps(graph.to_dict()).translate(_LINE_ENDS) + "\n")
        stream.flush()
