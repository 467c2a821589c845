"""`spacy-argraph parse`: from texts to graphs."""

import os
import sys
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..batch import journal
from ..batch.job import Job
from ..batch.tally import Tally
from ..errors import ArgraphError
from ..formats import WRITERS, write_graphs
from ..formats.detect import output_format
from ..formats.options import Options
from ..formats.output import is_device
from ..graph import ArgumentGraph
from ..inputs import KINDS, Columns, count_documents, find_sources, read_documents
from ..marks import EMPTY, PIPELINE, unmarked
from .pipeline import BuilderOption, LangOption, PipelineOption, describe_pipeline, load_pipeline


def parse(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT...", help="Files, folders, zip archives, or - for standard input."),
    ],
    output: Annotated[
        str, Option("--output", "-o", metavar="OUT", help="A file, a folder, or - to print.")
    ] = "-",
    format: Annotated[
        str | None,
        Option(help=f"{', '.join(WRITERS)}, parquet. By default, found from OUT's suffix."),
    ] = None,
    kind: Annotated[
        str | None, Option("--from", help=f"{', '.join(KINDS)}. By default, found from suffixes.")
    ] = None,
    text_column: Annotated[
        str | None, Option(metavar="NAME", help="By default 'text', 'comment' or the like.")
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="NAME", help="By default 'id', or else the row's number.")
    ] = None,
    keep_column: Annotated[
        list[str] | None, Option(metavar="NAME", help="Copy a column to the output. Repeatable.")
    ] = None,
    pipeline: PipelineOption = None,
    builder: BuilderOption = None,
    lang: LangOption = "en",
    min_score: Annotated[
        float | None, Option(min=0, max=1, metavar="P", help="Drop relations that score lower.")
    ] = None,
    max_length: Annotated[
        int | None,
        Option(min=1, metavar="N", help="The most characters in a text. By default 1,000,000."),
    ] = None,
    n_process: Annotated[
        int | None, Option(metavar="N", help="Worker processes or Ray actors; -1 for one a core.")
    ] = None,
    threads: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Threads of a compiled parser. By default 1 in a worker."),
    ] = None,
    ray: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Run on a Ray cluster: HOST:PORT, or auto."),
    ] = None,
    resume: Annotated[
        bool, Option("--resume", help="Continue an interrupted run into a JSON Lines file.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Overwrite an existing output.")] = False,
) -> None:
    """Find the argument graphs of texts, Word and PDF files, folders and tables."""
    path = None if output == "-" else Path(output)
    format = format or _format_of(path)
    file = None if path is None or is_device(path) else path
    resumable = file if format == "jsonl" else None
    if resume and not resumable:
        raise ArgraphError("--resume needs a JSON Lines file as output, such as -o graphs.jsonl.")
    if resume and force:
        raise ArgraphError("Use either --resume to continue, or --force to start again.")
    if n_process is not None and n_process < 1 and n_process != -1:
        raise ArgraphError("--n-process must be at least 1, or -1 for one worker a core.")
    if ray or n_process not in (None, 1):
        threads = threads or 1
    if ray and pipeline and Path(pipeline).is_dir():
        pipeline = os.path.abspath(pipeline)  # Ray's workers start in another folder

    description = describe_pipeline(pipeline, builder, lang)
    load = partial(load_pipeline, pipeline, builder, lang, threads=threads)
    job = Job(load, description, min_score, max_length)
    columns = Columns(text_column, id_column, tuple(keep_column or ()))
    protected = [Path(name) for name in inputs if name != "-"]
    unfinished = [journal.partial_path(resumable)] if resumable else []
    notes, tally = Options(), Tally()
    with ExitStack() as stack:
        sources = stack.enter_context(find_sources(inputs, kind, columns, exclude=unfinished))
        documents = read_documents(sources, columns, notes)
        if resumable:
            stack.enter_context(journal.claim(resumable, force or resume, inputs=protected))
            if resume:
                journal.take_up(resumable, documents, job.stamp, tally.add)
        # A bar would garble results that are printed on the same terminal.
        bar = sys.stderr.isatty() and not (path is None and sys.stdout.isatty())
        total = count_documents(sources, columns) if bar else None
        parsed = stack.enter_context(closing(_run(documents, job, n_process, threads or 1, ray)))
        graphs = tally.follow(parsed, bar=bar, total=total)
        if resumable:
            journal.write(graphs, resumable, resume=resume)
        elif format == "parquet":
            from ..batch import parquet

            parquet.write(graphs, file, force=force, inputs=protected)
        else:
            if format == "tree":  # for reading, where these would repeat under every heading
                graphs = (unmarked(graph, PIPELINE, EMPTY) for graph in graphs)
            language = description["lang"]
            write_graphs(graphs, path, format, lang=language, force=force, inputs=protected)
    notes.report("Reading")
    if path is not None or tally.empty or tally.failed or not tally.documents:
        print(f"Wrote {tally} to {path or 'standard output'}.", file=sys.stderr)
    if tally.failed:
        raise Exit(1)


def _format_of(path: Path | None) -> str | None:
    if path is None:
        return "tree"
    return "parquet" if path.suffix.lower() == ".parquet" else output_format(path)


def _run(
    documents: Iterable[ArgumentGraph],
    job: Job,
    workers: int | None,
    threads: int,
    address: str | None,
) -> Generator[ArgumentGraph]:
    if address:
        from ..batch.cluster import on_ray

        yield from on_ray(documents, job, address, None if workers == -1 else workers, threads)
    elif workers is None or workers == 1:
        yield from map(job, documents)
    else:
        from ..batch.pool import in_processes

        processes = (os.cpu_count() or 1) if workers == -1 else workers
        yield from in_processes(documents, job, processes, threads)
