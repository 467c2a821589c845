"""Finding the files of a corpus in a folder or a zip archive."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from ..errors import ArgraphError
from .text import read_text

File = Path | zipfile.Path

MAX_UNPACKED = 2**30  # bytes in an archive


@contextmanager
def listing(path: Path) -> Iterator[list[File] | None]:
    """The visible files below a folder or in an archive, in name order; None for a plain file."""
    if path.is_dir():
        names = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
        yield [path / name for name in sorted(names) if _visible(name)]
    elif path.suffix.lower() == ".zip":
        try:
            with zipfile.ZipFile(path) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                if sum(member.file_size for member in members) > MAX_UNPACKED:
                    raise ArgraphError(f"{path} holds more than 1 GiB: unpack it first.")
                if any(member.flag_bits & 1 for member in members):
                    raise ArgraphError(f"{path} has a password: unpack it first.")
                root = zipfile.Path(archive)
                inside = sorted(member.filename for member in members)
                yield [root / name for name in inside if _visible(Path(name))]
        except (zipfile.BadZipFile, zlib.error, NotImplementedError) as error:
            raise ArgraphError(f"{path} cannot be read as a zip archive ({error}).") from None
    else:
        yield None


def stem(file: File) -> str:
    """A document's id: its file name without the suffixes that name a format."""
    name = Path(file.name).stem
    return Path(name).stem if Path(name).suffix in (".ann", ".aif", ".arguebuf") else name


def text_file(file: File) -> File:
    """Where the source text of an annotation file is: beside it, as `.txt`."""
    return cast(File, file.parent) / f"{stem(file)}.txt"


def source_text(file: File) -> str | None:
    return read_text(text_file(file)) if text_file(file).is_file() else None


def required_text(file: File) -> str:
    if (text := source_text(file)) is None:
        raise ArgraphError(f"{file} needs its text beside it, in {text_file(file).name}.")
    return text


def _visible(name: Path) -> bool:
    return not any(part.startswith(".") or part == "__MACOSX" for part in name.parts)
