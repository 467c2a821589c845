"""`spacy-argraph compile`: a trained pipeline becomes one that runs without torch."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import needs_extra
from ..formats import output
from .pipeline import load_pipeline


def compile_pipeline(
    pipeline: Annotated[str, typer.Argument(help="A trained pipeline's folder or package name.")],
    target: Annotated[Path, typer.Argument(metavar="OUTPUT", help="A new folder.")],
    float32: Annotated[
        bool,
        typer.Option("--float32", help="Keep the exact weights: larger, and slower than int8."),
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite an existing output.")] = False,
) -> None:
    """Make a trained pipeline run on ONNX Runtime, with no torch."""
    output.check_output(target, folder=True, force=force, inputs=[pipeline])
    with needs_extra("train", "Compiling"):
        from .. import export
    nlp = load_pipeline(pipeline, None, "en")
    export.compile_pipeline(nlp, int8=not float32)
    with output.draft(target) as draft:
        nlp.to_disk(draft)
        for part in draft.iterdir():
            if part.is_dir() and (target / part.name).is_dir():
                (target / part.name).rename(draft.parent / f"old-{part.name}")
        output.publish(draft, target)
    print(f"Wrote the compiled pipeline to {target}.", file=sys.stderr)
