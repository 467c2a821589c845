"""JSON Lines output that an interrupted run can continue.

Records go to NAME.partial.jsonl as they finish, and the file gets its final name at the end.
They are in the input's order, so resuming goes by position, and ids need not be unique.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import ArgraphError
from ..formats import jsonl
from ..formats.options import Options
from ..formats.output import check_output, publish
from ..formats.records import dumps, located, parse_object
from ..graph import ArgumentGraph
from ..marks import MARKS, PIPELINE, unmarked

_START = b'{"id": '  # of every record
_AFRESH = "use --force in place of --resume to start again"


def partial_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.partial{path.suffix}")


@contextmanager
def claim(path: Path, replace: bool, *, inputs: Sequence[Path]) -> Iterator[None]:
    """Check that the output may be written, and keep other runs off it."""
    partial = partial_path(path)
    check_output(path, force=replace, inputs=inputs)
    check_output(partial, force=True, inputs=[name for name in inputs if not name.is_dir()])
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ArgraphError(f"Another run is writing {path}: wait for it, or stop it.") from None
    try:
        if _size(partial) and not replace:
            raise ArgraphError(
                f"An interrupted run left {partial}: "
                "use --resume to continue it, or --force to start again."
            )
        yield
    finally:
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


def take_up(
    path: Path,
    documents: Iterator[ArgumentGraph],
    stamp: dict[str, object],
    count: Callable[[ArgumentGraph], None],
) -> None:
    """Advance `documents` past the finished ones, which must be the same, and drop a torn line."""
    partial = partial_path(path)
    earlier = partial if _size(partial) else path
    if not _size(earlier):
        return
    end = 0
    with earlier.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            if not line.endswith(b"\n") and _START.startswith(line.rstrip(b"\0")[: len(_START)]):
                break
            document = next(documents, None)
            with located(f"Cannot resume at {earlier}, line {number}"):
                done = ArgumentGraph.from_dict(parse_object(line.decode(errors="replace")))
                _compare(done, document, stamp)
            count(done)
            end += len(line)
    if earlier == path:
        shutil.copyfile(path, partial)
    os.truncate(partial, end)


def write(graphs: Iterable[ArgumentGraph], path: Path, *, resume: bool) -> None:
    partial = partial_path(path)
    try:
        with partial.open("a" if resume else "w", encoding="utf-8", newline="") as stream:
            jsonl.write(graphs, stream, Options())
            os.fsync(stream.fileno())
    except BaseException as error:
        if isinstance(error, OSError) and error.filename is None:
            error.filename = str(path)
        if _size(partial):
            print(f"Kept the finished documents in {partial}; --resume continues.", file=sys.stderr)
        else:
            partial.unlink(missing_ok=True)
        raise
    publish(partial, path)


def _compare(done: ArgumentGraph, document: ArgumentGraph | None, stamp: dict[str, object]) -> None:
    def given(graph: ArgumentGraph) -> tuple[str | None, str, str]:
        kept = unmarked(graph, *MARKS).meta
        return graph.id, graph.text, dumps(kept)  # as text, since NaN equals nothing

    if (maker := done.meta.get(PIPELINE)) != stamp:
        raise ArgraphError(f"It was made by {dumps(maker)}, not {dumps(stamp)}; {_AFRESH}.")
    if document is None or given(done) != given(document):
        raise ArgraphError(
            f"The input or the chosen columns have changed at document {done.id!r}; {_AFRESH}."
        )


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
