"""Graphs to a file, a folder or standard output."""

import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import TextIO

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from . import output
from .detect import output_format
from .options import Options

# Each format's module, and the suffix of its files if it can fill a folder with them.
WRITERS = {
    "tree": ("tree", None),
    "jsonl": ("jsonl", None),
    "html": ("html", None),
    "csv": ("csv", None),
    "spacy": ("docbin", None),
    "brat": ("brat", ".ann"),
    "aif": ("aif", ".json"),
    "arguebuf": ("arguebuf", ".json"),
    "argdown": ("argdown", ".argdown"),
    "dot": ("dot", ".dot"),
    "graphml": ("graphml", ".graphml"),
}


def write_graphs(
    graphs: Iterable[ArgumentGraph],
    path: str | Path | None = None,
    format: str | None = None,
    *,
    lang: str = "en",
    force: bool = False,
    inputs: Iterable[str | Path] = (),
) -> int:
    """Write graphs to a file, a folder or, for None or "-", standard output. Returns how many.

    format: one of `WRITERS`; by default the path's suffix decides, and `tree` without a path.
    lang: the language whose tokenizer the `spacy` format uses.
    force: overwrite an existing output.
    inputs: files and folders that must not be overwritten, even with `force`.

    The output is checked before the first graph is asked for. If `graphs` fails or is interrupted,
    the finished documents are kept as NAME.partial.SUFFIX. What the format cannot hold is counted
    in a message on standard error.
    """
    target = None if path in (None, "-") else Path(str(path))
    format = format or ("tree" if target is None else output_format(target))
    if format not in WRITERS:
        problem = f"Cannot write {format!r}" if format else f"The name {path} implies no format"
        raise ArgraphError(f"{problem}: set --format to one of {', '.join(WRITERS)}.")
    name, suffix = WRITERS[format]
    module = import_module(f".{name}", __package__)
    options, feed = Options(lang=lang), _Feed(graphs)
    if target is None:
        _write_stream(module, feed, sys.stdout, options)
        sys.stdout.flush()
    elif output.is_device(target):
        _write_file(module, feed, target, options)
    else:
        folder = bool(suffix) and (format == "brat" or target.is_dir() or not target.suffix)
        output.check_output(target, folder=folder, force=force, inputs=inputs)
        with output.draft(target) as draft:
            if folder:
                _write_folder(module, feed, draft, options, str(suffix))
            else:
                _write_file(module, feed, draft, options)
            if feed.error is None:
                output.publish(draft, target)
            elif feed.count:
                kept = output.partial_name(target)
                output.publish(draft, kept)
                print(f"Kept the finished documents ({feed.count:,}) in {kept}.", file=sys.stderr)
    options.report(f"Writing {format}")
    if feed.error is not None:
        raise feed.error
    return feed.count


class _Feed:
    """Counts graphs, and holds back an error after the first so that a writer can end properly."""

    def __init__(self, graphs: Iterable[ArgumentGraph]) -> None:
        self.graphs = graphs
        self.count = 0
        self.error: BaseException | None = None

    def __iter__(self) -> Iterator[ArgumentGraph]:
        try:
            for graph in self.graphs:
                self.count += 1
                yield graph
        except (Exception, KeyboardInterrupt) as error:
            if not self.count:
                raise
            self.error = error


def _write_stream(
    module: ModuleType, graphs: Iterable[ArgumentGraph], stream: TextIO, options: Options
) -> None:
    if hasattr(module, "write"):
        module.write(graphs, stream, options)
    elif not hasattr(module, "dumps"):
        raise ArgraphError("This format has several files: give an output folder.")
    elif len(first := list(islice(graphs, 2))) == 1:
        stream.write(module.dumps(first[0], options))
    else:
        raise ArgraphError(
            "This format holds exactly one document in a file: "
            "give an output folder, a name without a suffix."
        )


def _write_file(
    module: ModuleType, graphs: Iterable[ArgumentGraph], path: Path, options: Options
) -> None:
    with path.open("w", encoding=getattr(module, "ENCODING", "utf-8"), newline="") as stream:
        _write_stream(module, graphs, stream, options)


def _write_folder(
    module: ModuleType, graphs: Iterable[ArgumentGraph], folder: Path, options: Options, suffix: str
) -> None:
    folder.mkdir()
    if hasattr(module, "write_folder"):
        module.write_folder(graphs, folder, options)
    else:
        for name, graph in output.named(graphs, options):
            _write_file(module, [graph], folder / f"{name}{suffix}", options)
