"""The pipeline that --pipeline, --builder and --lang ask for."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from spacy import util
from spacy.language import Language

from ..errors import ArgraphError

FACTORY = "argument_graph"

PipelineOption = Annotated[
    str | None,
    typer.Option(
        "--pipeline",
        metavar="NAME_OR_PATH",
        help="An installed or saved spaCy pipeline. By default, the bundled English parser.",
    ),
]
BuilderOption = Annotated[
    str | None,
    typer.Option(
        "--builder",
        metavar="NAME",
        help="An unsupervised builder, such as discourse or density, in place of a parser.",
    ),
]
LangOption = Annotated[
    str, typer.Option("--lang", metavar="CODE", help="The language, where no --pipeline sets it.")
]


def load_pipeline(
    pipeline: str | None, builder: str | None, lang: str, **pipe_config: Any
) -> Language:
    """A pipeline with an `argument_graph` pipe: the builder, else its own, else the bundled parser.

    pipe_config: settings of that pipe. One that is None keeps its saved or default value.
    """
    settings = {key: value for key, value in pipe_config.items() if value is not None}
    if pipeline is None:
        try:
            nlp = spacy.blank(lang)
        except ImportError as error:
            raise ArgraphError(f"spaCy cannot load the language {lang!r}: {_gist(error)}") from None
    else:
        folder = _folder(pipeline)
        try:
            components = util.load_config(folder / "config.cfg")["components"]
            own = [name for name, pipe in components.items() if pipe.get("factory") == FACTORY]
            if builder is None:
                nlp = spacy.load(pipeline, config={"components": dict.fromkeys(own, settings)})
            else:
                nlp = spacy.load(pipeline, exclude=own)
        except ArgraphError:
            raise
        except (OSError, ValueError, KeyError, ImportError) as error:
            raise ArgraphError(f"Cannot load the pipeline {pipeline}: {_gist(error)}") from None
        if own and builder is None:
            nlp.enable_pipe(own[-1])
            return nlp
    if builder is None and nlp.lang != "en":
        raise ArgraphError(
            f"The bundled parser reads English, not {nlp.lang!r}: "
            "use --builder discourse, or a trained --pipeline."
        )
    nlp.add_pipe(FACTORY, config={**settings, "builder": builder})
    return nlp


def describe_pipeline(pipeline: str | None, builder: str | None, lang: str) -> dict[str, str]:
    """The name, version and language of what `load_pipeline` returns, without loading it."""
    found = {"name": "spacy-argraph", "version": version("spacy-argraph"), "lang": lang}
    if pipeline is not None:
        meta = util.load_meta(_folder(pipeline) / "meta.json")
        name = f"{meta['lang']}_{meta['name']}"
        found = {"name": name, "version": meta["version"], "lang": meta["lang"]}
    return found | ({"builder": builder} if builder else {})


def _folder(pipeline: str) -> Path:
    """Where an installed or saved pipeline keeps its config.cfg."""
    folder = Path(pipeline)
    if pipeline.isidentifier() and util.is_package(pipeline):
        package = util.get_package_path(pipeline)
        folder = next((config.parent for config in package.glob("*/config.cfg")), package)
    if not all((folder / name).is_file() for name in ("config.cfg", "meta.json")):
        raise ArgraphError(
            f"{pipeline} is neither an installed pipeline nor a folder with a saved one "
            "(config.cfg and meta.json)."
        )
    return folder


def _gist(error: Exception) -> str:
    """The first paragraph of one of spaCy's long messages, on one line."""
    return " ".join(str(error).strip().split("\n\n")[0].split())
