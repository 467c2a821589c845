"""Running a compiled parser's networks on ONNX Runtime, without torch."""

import json
import multiprocessing
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from spacy.tokens import Doc, Span

from .annotations import words_of
from .decoding import Scores
from .errors import ArgraphError
from .features import Block, Floats32
from .layout import Words
from .scheme import Scheme
from .windows import Windower

FORMAT = 1
MANIFEST, TOKENIZER = "parser.json", "tokenizer.json"
BUNDLED = Path(__file__).parent / "bundled"

# A forked child inherits sessions whose threads it lacks, and freeing one would wait for them.
_inherited: list[Any] = []


def read_folder(folder: Path) -> dict[str, bytes]:
    """The files of a compiled parser."""
    if not (folder / MANIFEST).is_file():
        raise ArgraphError(f"{folder} holds no compiled parser: make one with `compile`.")
    paths = [folder / MANIFEST, folder / TOKENIZER, *sorted(folder.glob("*.onnx"))]
    return {path.name: path.read_bytes() for path in paths}


class Runtime:
    """The `Networks` of `parsing`, and the encoder before them."""

    def __init__(self, files: dict[str, bytes], threads: int | None) -> None:
        manifest = json.loads(files[MANIFEST])
        if manifest["format"] > FORMAT:
            raise ArgraphError("This parser was compiled by a newer spacy-argraph: upgrade it.")
        self.files, self.threads = files, threads
        self.scheme = Scheme(**manifest["scheme"])
        self.width: int = manifest["width"]
        self.windower = Windower(files[TOKENIZER].decode(), manifest["max_pieces"])
        self._sessions: dict[tuple[int, str], Any] = {}  # by process id and network

    def __reduce__(self) -> tuple[Any, ...]:
        return Runtime, (self.files, self.threads)

    def encode(self, words: Words) -> Floats32:
        """[words, width]. Windows go one by one, since int8 scales would depend on a batch."""
        vectors = np.zeros((len(words), self.width), dtype=np.float32)
        for window in self.windower(words):
            [pooled] = self._run("encoder", ids=window.ids[None], pool=window.pool[None])
            vectors[window.words] += pooled[0]
        return vectors

    def tag(self, vectors: Floats32, features: Floats32) -> Floats32:
        return self._run("tagger", vectors=vectors, features=features)[0]

    def link(self, vectors: Floats32, block: Block) -> Scores:
        return Scores(*self._run("linker", vectors=vectors, **block._asdict()))

    def _run(self, network: str, **inputs: np.ndarray) -> list[Any]:
        key = os.getpid(), network
        if key not in self._sessions:
            _inherited.extend(s for (pid, _), s in list(self._sessions.items()) if pid != key[0])
            self._sessions[key] = self._open(network)
        session = self._sessions[key]
        return session.run(
            None, {needed.name: inputs[needed.name] for needed in session.get_inputs()}
        )

    def _open(self, network: str) -> Any:
        options = onnxruntime.SessionOptions()
        # By default a worker process takes one thread and a main process all cores. The heads
        # are too small to gain from more than one.
        threads = self.threads or (1 if multiprocessing.parent_process() else 0)
        options.intra_op_num_threads = threads if network == "encoder" else 1
        options.add_session_config_entry("session.force_spinning_stop", "1")  # rest between runs
        options.enable_mem_pattern = False  # it would keep a plan for every input length
        return onnxruntime.InferenceSession(
            self.files[f"{network}.onnx"],
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # on a CPU the fused form is slower
        )


class BundledEncoder:
    """The bundled parser's encoder, as a source of embeddings for the builders."""

    def __init__(self, threads: int | None = None) -> None:
        self.runtime = Runtime(read_folder(BUNDLED), threads)

    def embed(self, doc: Doc, spans: Sequence[Span]) -> Floats32:
        """[spans, width]: the mean of each span's word vectors."""
        words = words_of(doc)
        if not (len(words) and len(spans)):
            return np.zeros((len(spans), self.runtime.width), dtype=np.float32)
        vectors = self.runtime.encode(words)
        ranges = words.covering([(span.start_char, span.end_char) for span in spans])
        return np.array([vectors[a:b].mean(axis=0) for a, b in ranges])
