"""Handing documents to workers."""

from collections.abc import Iterable, Iterator

from ..errors import ArgraphError
from ..graph import ArgumentGraph


class Feed:
    """Documents in batches. An error in the input waits until those before it are finished."""

    def __init__(self, documents: Iterable[ArgumentGraph], size: int, characters: int) -> None:
        self.documents, self.size, self.characters = documents, size, characters
        self.error: Exception | None = None

    def __iter__(self) -> Iterator[list[ArgumentGraph]]:
        batch: list[ArgumentGraph] = []
        length = 0
        try:
            for document in self.documents:
                batch.append(document)
                length += len(document.text)
                if len(batch) >= self.size or length >= self.characters:
                    yield batch
                    batch, length = [], 0
        except (ArgraphError, OSError) as error:
            self.error = error
        if batch:
            yield batch

    def finish(self) -> None:
        if self.error is not None:
            raise self.error
