"""Graphs from a file, a folder or an archive."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from .detect import input_format
from .files import File, listing, text_file
from .options import Options

# Each format's module, and the suffixes of its files in a folder.
READERS = {
    "jsonl": ("jsonl", (".jsonl", ".ndjson")),
    "spacy": ("docbin", (".spacy",)),
    "brat": ("brat", (".ann",)),
    "cdcp": ("cdcp", (".ann.json",)),
    "markup": ("markup", (".txt",)),
    "microtext": ("microtext", (".xml",)),
    "prodigy": ("prodigy", (".jsonl", ".ndjson")),
    "aif": ("aif", (".json", ".aif")),
    "xaif": ("xaif", (".json",)),
    "arguebuf": ("arguebuf", (".json", ".arguebuf")),
    "ova": ("ova", (".json",)),
    "sadface": ("sadface", (".json",)),
    "kialo": ("kialo", (".txt",)),
}


def read_graphs(
    path: str | Path, format: str | None = None, *, merged: bool = False, stances: bool = True
) -> Iterator[ArgumentGraph]:
    """The documents of a file, a folder or a zip archive, in name order.

    format: one of `READERS`; by default it is found from each file's suffix and content.
    merged: read CDCP in its merged form.
    stances: turn brat's `Stance` attributes into links to the first major claim.

    What the files hold beyond a graph is counted in a message on standard error.
    """
    path = Path(path)
    if format is not None and format not in READERS:
        raise ArgraphError(f"Cannot read {format!r}; choose from {', '.join(READERS)}.")
    if not path.exists():
        raise ArgraphError(f"There is no file or folder {path}.")
    options = Options(merged=merged, stances=stances)
    with listing(path) as files:
        chosen: list[tuple[File, str]] = []
        if files is not None:
            chosen = _choose(files, format, options)
        elif found := format or input_format(path):
            chosen = [(path, found)]
        if not chosen:
            raise ArgraphError(
                f"Found no {format or 'annotated'} data in {path}: name its format with --from "
                f"({', '.join(READERS)}), or use the parse command for plain text."
            )
        if merged and all(name != "cdcp" for _, name in chosen):
            raise ArgraphError(f"Only CDCP has a merged form, and {path} is not CDCP.")
        for file, name in chosen:
            yield from import_module(f".{READERS[name][0]}", __package__).read(file, options)
    options.report(f"Reading {path}")


def _choose(files: list[File], format: str | None, options: Options) -> list[tuple[File, str]]:
    """The files that hold annotations, with their formats."""
    if format:
        chosen = [(f, format) for f in files if f.name.lower().endswith(READERS[format][1])]
    else:
        chosen = [(f, name) for f in files if (name := input_format(f))]
    texts = {str(text_file(f)) for f, _ in chosen if not f.name.endswith(".txt")}
    chosen = [(f, name) for f, name in chosen if str(f) not in texts]
    used = texts | {str(f) for f, _ in chosen}
    skipped = [f for f in files if str(f) not in used and not f.name.endswith(".conf")]
    options.note("files without annotations skipped", len(skipped))
    return chosen
