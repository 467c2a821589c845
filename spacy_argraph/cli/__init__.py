"""The `spacy-argraph` command."""

import io
import os
import sys
from typing import NoReturn

import typer

from ..errors import ArgraphError
from .compile import compile_pipeline
from .convert import convert
from .evaluate import evaluate
from .parse import parse

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("parse")(parse)
app.command("convert")(convert)
app.command("evaluate")(evaluate)
app.command("compile")(compile_pipeline)


@app.callback()
def _root() -> None:
    """Argument mining for spaCy: from texts to graphs of claims and premises."""


def main(args: list[str] | None = None) -> None:
    """Run a command and exit. Bad input ends in one sentence on standard error, with status 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        app(args, prog_name="spacy-argraph")  # Typer ends quietly on Ctrl-C and a broken pipe
    except ArgraphError as error:
        _fail(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror}." if error.strerror else str(error))


def _fail(message: str) -> NoReturn:
    print(f"Error: {message}", file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:  # a full disk, which Python would report again on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)
