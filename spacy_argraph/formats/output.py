"""Putting results on disk: whole or not at all, never over an input, never outside their folder."""

import os
import re
import shutil
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .options import Options

_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]|^[. ]|[. ]$|\.(?=(?:ann|aif|arguebuf)$)')
_DEVICE = re.compile(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))")  # reserved on Windows
_NAME_BYTES = 200


def check_output(
    path: Path, *, folder: bool = False, force: bool = False, inputs: Iterable[str | Path] = ()
) -> None:
    """Refuse an output that would replace an input, or anything else unless `force` is set."""
    if not path.exists() or is_device(path):
        return
    target = path.resolve()
    for source in (Path(name).resolve() for name in inputs if Path(name).exists()):
        holds_input = folder and source.is_relative_to(target)
        if target.samefile(source) or target.is_relative_to(source) or holds_input:
            raise ArgraphError(f"Writing to {path} could overwrite the input: choose another name.")
    if folder != path.is_dir():
        wanted, found = ("folder", "file") if folder else ("file", "folder")
        raise ArgraphError(f"This output is a {wanted}, but {path} is a {found}.")
    if not force and (any(path.iterdir()) if folder else path.stat().st_size):
        raise ArgraphError(f"{path} exists: choose another name, or use --force to overwrite it.")


def is_device(path: Path) -> bool:
    """Whether a path is something like /dev/null or a pipe, which cannot be replaced."""
    return path.is_char_device() or path.is_fifo()


@contextmanager
def draft(path: Path) -> Iterator[Path]:
    """A hidden place on the same disk as `path`. Whatever is not published from it is removed."""
    target = path.resolve()
    parent = target if target.is_dir() else target.parent
    parent.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".argraph-", dir=parent) as folder:
            yield Path(folder) / "draft"
    except OSError as error:
        if error.filename is None or ".argraph-" in str(error.filename):
            error.filename = str(path)
        raise


def publish(finished: Path, path: Path) -> None:
    """Give a finished file or folder its final name. An existing folder keeps its other files."""
    target = path.resolve()
    if target.is_dir():
        for file in finished.iterdir():
            os.replace(file, target / file.name)
    else:
        if target.exists():
            shutil.copymode(target, finished)
        os.replace(finished, target)


def partial_name(path: Path) -> Path:
    """A free name beside `path` for the documents finished before an error."""
    path = path if path.name not in ("", "..") else path.resolve()
    names = (f"{path.stem}.partial{n if n > 1 else ''}{path.suffix}" for n in count(1))
    return next(path.with_name(name) for name in names if not os.path.lexists(path.with_name(name)))


def named(graphs: Iterable[ArgumentGraph], options: Options) -> Iterator[tuple[str, ArgumentGraph]]:
    """Each graph after a file name of its own, which is its id wherever that is safe."""
    uses: Counter[str] = Counter()
    for number, graph in enumerate(graphs, 1):
        short = (graph.id or f"document-{number}").encode()[:_NAME_BYTES].decode(errors="ignore")
        name = base = _DEVICE.sub("_", _UNSAFE.sub("_", short))
        while uses[_folded(name)]:
            uses[_folded(base)] += 1
            name = f"{base}-{uses[_folded(base)]}"
        uses[_folded(name)] += 1
        options.note("ids changed to make file names", graph.id not in (None, name))
        yield name, graph


def _folded(name: str) -> str:
    """A name as the file systems of macOS and Windows compare it."""
    return unicodedata.normalize("NFC", name).casefold()
