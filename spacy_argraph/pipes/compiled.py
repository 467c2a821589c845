"""The compiled engine, which also runs the bundled parser."""

from collections.abc import Callable, Iterable
from pathlib import Path

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import ArgraphError
from ..features import Floats32
from ..layout import Words
from ..roles import Roles
from ..runtime import BUNDLED, Runtime, read_folder
from ..scheme import Scheme
from .parser import Parser


class CompiledParser(Parser, Pipe):
    """A saved pipeline holds its own copy of the weights, so an upgrade never replaces them."""

    def __init__(
        self,
        name: str,
        *,
        bundled: bool,
        threads: int | None,
        given_spans: str | None,
        roles: Roles,
        scorer: Callable | None,
    ) -> None:
        self.name, self.bundled, self.threads = name, bundled, threads
        self.given_spans, self.roles, self.scorer = given_spans, roles, scorer
        self._runtime: Runtime | None = None

    @property
    def networks(self) -> Runtime:
        if self._runtime is None:
            if not self.bundled:
                raise ArgraphError(
                    "This compiled parser has no weights: make a pipeline with "
                    "`spacy-argraph compile` and open it with spacy.load."
                )
            self._runtime = Runtime(read_folder(BUNDLED), self.threads)
        return self._runtime

    @property
    def scheme(self) -> Scheme:
        return self.networks.scheme

    @property
    def labels(self) -> tuple[str, ...]:
        """The component types, then the relation labels."""
        loadable = self.bundled or self._runtime is not None
        return (*self.scheme.types, *self.scheme.labels) if loadable else ()

    def encode(self, doc: Doc, words: Words) -> Floats32:
        return self.networks.encode(words)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def load(self, files: dict[str, bytes]) -> "CompiledParser":
        self._runtime = Runtime(files, self.threads)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.networks.files)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "CompiledParser":
        return self.load(srsly.msgpack_loads(data))  # type: ignore[arg-type]

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        for name, content in self.networks.files.items():
            (Path(path) / Path(name).name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CompiledParser":
        return self.load(read_folder(Path(path)))
