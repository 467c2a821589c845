"""Workers on a Ray cluster: a pool of Ray Data actors that each load the pipeline once."""

import json
import logging
import socket
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from typing import Any

from ..errors import ArgraphError, needs_extra
from ..graph import ArgumentGraph
from .feed import Feed
from .job import Job

with needs_extra("ray", "--ray"):
    import pyarrow
    import ray
    import ray.data

BLOCK_SIZE, BLOCK_CHARACTERS = 256, 100_000
RETRIES = 3  # for a block whose worker dies; Ray's default would retry a fatal text for ever


def on_ray(
    documents: Iterable[ArgumentGraph], job: Job, address: str, actors: int | None, threads: int
) -> Iterator[ArgumentGraph]:
    """This process reads the input and writes the output, so that no disk has to be shared.

    The texts wait in Ray's object store, which spills to disk.
    """
    # Ray prints its notices among the results. A writer has taken its stream before this starts.
    with redirect_stdout(sys.stderr):
        _connect(address)
        try:
            feed = Feed(documents, BLOCK_SIZE, BLOCK_CHARACTERS)
            if blocks := [ray.put(_pack(batch)) for batch in feed]:
                yield from _parse(blocks, job, actors, threads)
            feed.finish()
        finally:
            ray.shutdown()


def _connect(address: str) -> None:
    host, _, port = address.rpartition(":")
    if address != "auto" and not (host and "/" not in host and port.isdigit()):
        raise ArgraphError(
            "--ray takes the HOST:PORT of a running cluster's head, or auto; "
            "on one machine, use --n-process."
        )
    try:
        if host:  # Ray itself would go on trying for minutes
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError) as error:
        reason = " ".join(str(error).split())
        raise ArgraphError(f"Cannot join a Ray cluster at {address} ({reason}).") from None


def _parse(
    blocks: list[Any], job: Job, actors: int | None, threads: int
) -> Iterator[ArgumentGraph]:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    # Ray 2.64 drops max_task_retries, so the extra stops short of that version.
    warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
    most = min(actors or max(int(ray.cluster_resources().get("CPU", 1)) // threads, 1), len(blocks))
    results = ray.data.from_arrow_refs(blocks).map_batches(
        _Actor,
        fn_constructor_args=[job],
        compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=most, max_size=most),
        batch_size=None,
        batch_format="pyarrow",
        num_cpus=threads,  # Ray sets OMP_NUM_THREADS from it
        max_task_retries=RETRIES,
    )
    table: pyarrow.Table
    try:
        for table in results.iter_batches(batch_size=None, batch_format="pyarrow"):
            if "problem" in table.column_names:
                raise ArgraphError(f"On a Ray worker: {table['problem'][0]}")
            yield from _unpack(table)
    except ray.exceptions.RayError as error:
        reason = str(error).strip().splitlines()[-1]
        raise ArgraphError(f"Ray could not finish the run: {reason}") from None


class _Actor:
    def __init__(self, job: Job) -> None:
        self.job = job

    def __call__(self, table: pyarrow.Table) -> pyarrow.Table:
        try:
            return _pack(map(self.job, _unpack(table)))
        except ArgraphError as error:  # the pipeline does not load; Ray would add its tracebacks
            return pyarrow.table({"problem": [str(error)]})


def _pack(graphs: Iterable[ArgumentGraph]) -> pyarrow.Table:
    return pyarrow.table({"record": [json.dumps(graph.to_dict()) for graph in graphs]})


def _unpack(table: pyarrow.Table) -> Iterator[ArgumentGraph]:
    return (ArgumentGraph.from_dict(json.loads(line)) for line in table["record"].to_pylist())
