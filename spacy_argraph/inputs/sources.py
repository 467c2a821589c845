"""From the command's arguments to the files to read, each with its kind and a name of its own."""

import codecs
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path, PurePath
from typing import IO, cast

from ..errors import ArgraphError
from ..formats.files import File, listing
from ..formats.options import Options
from .columns import Columns

# Each kind is a module of this package.
KINDS = {
    "text": (".txt", ".text", ".md", ".markdown"),
    "docx": (".docx",),
    "pdf": (".pdf",),
    "csv": (".csv", ".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson"),
    "parquet": (".parquet",),
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in KINDS.items() for suffix in suffixes}


@dataclass(frozen=True)
class Source:
    file: File | None  # None is standard input
    name: str  # a document's id, or the start of the ids of rows that have none
    kind: str

    @property
    def is_table(self) -> bool:
        return self.kind in ("csv", "jsonl", "parquet")

    @property
    def place(self) -> str:
        return "standard input" if self.file is None else str(self.file)

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return nullcontext(sys.stdin.buffer) if self.file is None else self.file.open("rb")


@contextmanager
def find_sources(
    names: Iterable[str], kind: str | None, columns: Columns, exclude: Iterable[Path] = ()
) -> Iterator[list[Source]]:
    """The files, the contents of folders and zip archives, and "-", in the order given.

    kind: one of `KINDS`; it overrides a file's suffix, and selects among a folder's files.
    exclude: files that a folder may hold, but that are no input.
    """
    if kind is not None and kind not in KINDS:
        raise ArgraphError(f"Cannot read {kind!r}; choose from {', '.join(KINDS)}.")
    unnamed = "csv" if columns.chosen else "text"  # the kind where no suffix tells
    outputs = {path.resolve() for path in exclude}
    sources = []
    with ExitStack() as archives:
        for name in names:
            path = Path(name)
            if name == "-":
                sources.append(
                    Source(None, "stdin", kind or ("jsonl" if _json_comes() else unnamed))
                )
            elif not path.exists():
                raise ArgraphError(f"There is no file or folder {name}.")
            elif (files := archives.enter_context(listing(path))) is None:
                sources.append(_from_file(path, kind or (None if path.suffix else unnamed)))
            else:
                inputs = [f for f in files if not (isinstance(f, Path) and f.resolve() in outputs)]
                sources += _from_folder(path, inputs, kind)
        uses = Counter(source.name for source in sources)
        yield [_printable(s, s.name if uses[s.name] == 1 else s.place) for s in sources]


def _json_comes() -> bool:
    start = cast(BufferedReader, sys.stdin.buffer).peek()
    return start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b'{"')


def _from_file(path: Path, kind: str | None) -> Source:
    kind = kind or _BY_SUFFIX.get(path.suffix.lower())
    if kind is None:
        raise ArgraphError(
            f"Cannot read {path}: save it as .txt, .docx, .pdf, .csv or .jsonl, "
            f"or name its format with --from ({', '.join(KINDS)})."
        )
    return Source(path, path.stem, kind)


def _from_folder(folder: Path, files: list[File], kind: str | None) -> list[Source]:
    sources, notes = [], Options()
    for file in files:
        inside = PurePath(str(file)).relative_to(folder)
        found = _BY_SUFFIX.get(inside.suffix.lower())
        if found is None or kind not in (None, found):
            notes.note(f"{inside.suffix.lower() or 'other'} files skipped")
        elif not inside.name.startswith("~$"):  # Word's lock on an open document
            sources.append(Source(file, inside.with_suffix("").as_posix(), found))
    notes.report(f"Reading {folder}")
    if not sources:
        suffixes = KINDS[kind] if kind else _BY_SUFFIX
        raise ArgraphError(f"{folder} holds no file that ends in {', '.join(suffixes)}.")
    return sources


def _printable(source: Source, name: str) -> Source:
    """A file's name need not be valid UTF-8, but an id must."""
    return replace(source, name=name.encode(errors="backslashreplace").decode())
