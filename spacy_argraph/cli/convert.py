"""`spacy-argraph convert`: annotated data from one format to another."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..formats import READERS, WRITERS, read_graphs, write_graphs


def convert(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A file, folder or zip archive.")],
    output: Annotated[
        str, typer.Argument(metavar="OUTPUT", help="A file, a folder, or - for standard output.")
    ],
    source_format: Annotated[
        str | None,
        typer.Option("--from", help=f"{', '.join(READERS)}. By default, found from the files."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(WRITERS)}. By default, found from OUTPUT's suffix."),
    ] = None,
    lang: Annotated[str, typer.Option(help="The tokenizer's language, for .spacy output.")] = "en",
    merged: Annotated[bool, typer.Option("--merged", help="Read CDCP in its merged form.")] = False,
    stances: Annotated[
        bool, typer.Option(help="Read brat's Stance attributes as links to the major claim.")
    ] = True,
    force: Annotated[bool, typer.Option("--force", help="Overwrite an existing output.")] = False,
) -> None:
    """Convert annotated data from one format to another."""
    graphs = read_graphs(source, source_format, merged=merged, stances=stances)
    count = write_graphs(graphs, output, format, lang=lang, force=force, inputs=[source])
    if output != "-":
        print(f"Wrote {count:,} document{'s' * (count != 1)} to {output}.", file=sys.stderr)
