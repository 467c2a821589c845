"""Parquet files, of which only the chosen columns are read."""

import json
from collections.abc import Iterator
from typing import IO

from ..errors import ArgraphError, needs_extra
from ..formats.options import Options
from ..formats.records import located
from ..graph import ArgumentGraph
from .columns import Columns

with needs_extra("ray", "Reading Parquet"):
    from pyarrow import ArrowException, parquet


def rows(stream: IO[bytes], name: str, columns: Columns, notes: Options) -> Iterator[ArgumentGraph]:
    with located(name):
        try:
            file = parquet.ParquetFile(stream, pre_buffer=False, buffer_size=2**20)
            spelt = columns.among(file.schema_arrow.names)
            needed = list({spelt.text, spelt.id, *spelt.keep} - {None})
            for batch in file.iter_batches(256, columns=needed):
                for row in batch.to_pylist():
                    # Dates, decimals and the like become strings, as JSON has no others.
                    row |= json.loads(json.dumps({k: row[k] for k in spelt.keep}, default=str))
                    yield columns.document(row, spelt)
        except (ArrowException, OSError) as error:
            raise ArgraphError(f"This cannot be read as a Parquet file ({error}).") from None
