"""Parquet output: the records of the JSON Lines format, with `meta` and `roles` as JSON text."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import ArgraphError, needs_extra
from ..formats import output
from ..formats.records import dumps
from ..graph import ArgumentGraph
from .feed import Feed

with needs_extra("ray", "Writing Parquet"):
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

_SCORED = {"label": pa.string(), "score": pa.float64()}
_COMPONENT = {"start": pa.int64(), "end": pa.int64(), **_SCORED, "section": pa.int64()}
_RELATION = {"source": pa.int64(), "target": pa.int64(), **_SCORED}
SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "text": pa.string(),
        "components": pa.list_(pa.struct(_COMPONENT)),
        "relations": pa.list_(pa.struct(_RELATION)),
        "meta": pa.string(),
        "roles": pa.string(),
    }
)
GROUP_SIZE, GROUP_CHARACTERS = 2_000, 4_000_000


def write(
    graphs: Iterable[ArgumentGraph], path: Path | None, *, force: bool, inputs: Iterable[Path]
) -> None:
    if path is None:
        raise ArgraphError("The parquet format is binary: give an output file.")
    output.check_output(path, force=force, inputs=inputs)
    feed, count = Feed(graphs, GROUP_SIZE, GROUP_CHARACTERS), 0
    with output.draft(path) as draft:
        with ParquetWriter(draft, SCHEMA) as writer:
            for batch in feed:
                writer.write_table(pa.Table.from_pylist([_row(graph) for graph in batch], SCHEMA))
                count += len(batch)
        if feed.error is None:
            output.publish(draft, path)
        elif count:
            output.publish(draft, kept := output.partial_name(path))
            print(f"Kept the finished documents ({count:,}) in {kept}.", file=sys.stderr)
    feed.finish()


def _row(graph: ArgumentGraph) -> dict[str, Any]:
    row = graph.to_dict()
    row["components"] = [{"section": 0} | component for component in row["components"]]
    return row | {name: dumps(row[name]) for name in ("meta", "roles") if name in row}
