"""Worker processes on this machine.

Not `nlp.pipe(n_process=...)`: it adds every word to the parent's vocabulary, and loses a whole
batch to one error.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from multiprocessing.process import BaseProcess

from ..errors import ArgraphError
from ..graph import ArgumentGraph
from ..marks import ERROR, marked
from .feed import Feed
from .job import Job

BATCH_SIZE, BATCH_CHARACTERS = 32, 8_000
LOOK_AHEAD = 8  # batches for each worker

Batch = list[ArgumentGraph]
_job: Job  # a worker's own


def in_processes(
    documents: Iterable[ArgumentGraph], job: Job, processes: int, threads: int
) -> Iterator[ArgumentGraph]:
    # torch and the BLAS libraries read these as a worker imports them, before any code of ours.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads)
    feed = Feed(documents, BATCH_SIZE, BATCH_CHARACTERS)
    with closing(_Pool(job, processes)) as pool:
        for batch in feed:
            pool.add(batch)
            if len(pool.pending) >= LOOK_AHEAD * processes:
                yield from pool.take()
        while pool.pending:
            yield from pool.take()
    feed.finish()


class _Pool:
    """Results in the order of their batches, also when a worker dies."""

    def __init__(self, job: Job, processes: int) -> None:
        self.job, self.processes = job, processes
        self.pending: deque[tuple[Batch, Future[Batch]]] = deque()
        self.executor: ProcessPoolExecutor | None = None

    def add(self, batch: Batch) -> None:
        self.pending.append((batch, self._submit(batch)))

    def take(self) -> Iterator[ArgumentGraph]:
        batch, future = self.pending.popleft()
        try:
            yield from future.result()
        except BrokenProcessPool:
            # Any unfinished document may be the cause, so each now runs with no other beside it.
            unfinished = [batch, *(later for later, _ in self.pending)]
            self.pending.clear()
            self._restart()
            for document in (document for batch in unfinished for document in batch):
                yield self._alone(document)

    def close(self) -> None:
        if self.executor is not None:
            self.executor.shutdown(cancel_futures=True)
            self.executor = None

    def _alone(self, document: ArgumentGraph) -> ArgumentGraph:
        try:
            return self._submit([document]).result()[0]
        except BrokenProcessPool:
            self._restart()
            failed = marked(document, ERROR, "It ended its process, perhaps for lack of memory.")
            return self._submit([failed]).result()[0]

    def _restart(self) -> None:
        self.close()
        if isinstance(self._submit([]).exception(), BrokenProcessPool):
            raise ArgraphError(
                "A worker process ended as it loaded the pipeline, perhaps for lack of memory."
            )

    def _submit(self, batch: Batch) -> Future[Batch]:
        if self.executor is None:
            context = multiprocessing.get_context("spawn")  # a fork can inherit a held lock
            self.executor = ProcessPoolExecutor(self.processes, context, _start, (self.job,))
        try:
            return self.executor.submit(_work, batch)
        except BrokenProcessPool as error:
            future: Future[Batch] = Future()
            future.set_exception(error)
            return future


def _start(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with, args=[multiprocessing.parent_process()], daemon=True).start()


def _end_with(parent: BaseProcess) -> None:
    """A worker whose parent was killed would wait for work for ever."""
    parent.join()
    os._exit(1)


def _work(batch: Batch) -> Batch:
    _job.nlp  # noqa: B018 (an empty batch tries the loading)
    return [_job(document) for document in batch]
