"""Compiling a trained pipeline: its torch modules are exported to ONNX, never rewritten."""

import json
import logging
import warnings
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from spacy.language import Language

from . import encoder
from .annotations import words_of
from .errors import ArgraphError
from .features import Passage
from .nn.committee import Committee
from .nn.smoothing import smoothed
from .pipes.trainable import TrainableParser
from .runtime import FORMAT, MANIFEST, TOKENIZER
from .windows import Windower

# For each input of a network: an example, and the names of the axes that vary.
Inputs = dict[str, tuple[np.ndarray, dict[int, str]]]

# Traced for the export. It also shows which channels are large, which hardly depends on the text.
_SAMPLE = """Should the old bridge stay open?

The council has asked residents for their views, and it will vote on 12 March. In my opinion, the
bridge should stay open, because it carries the only bus and nobody can walk that far.

First of all, many people (about 40% of us) work on the other side. For example, my neighbour
crosses it twice a day. However, critics say that repairs are "too expensive". That isn't true: a
new road would cost far more!

In conclusion, we must keep it."""


def compile_pipeline(nlp: Language, *, int8: bool = True) -> None:
    """Replace each trained `argument_graph` pipe by its compiled form."""
    trained = [(name, pipe) for name, pipe in nlp.pipeline if isinstance(pipe, TrainableParser)]
    if not trained:
        raise ArgraphError("This pipeline has no trained argument_graph pipe to compile.")
    for name, pipe in trained:
        files = _export(nlp, pipe, int8)
        config = {k: v for k, v in nlp.get_pipe_config(name).items() if k != "factory"}
        compiled = nlp.replace_pipe(
            name, "argument_graph", config={**config, "model": None, "compiled": True}
        )
        compiled.load(files)  # type: ignore[attr-defined]
        nlp.config["initialize"]["components"].pop(name, None)
    # What only training needs would make the packaged pipeline ask for torch.
    nlp.config["training"] = Language().config["training"]
    nlp.meta.pop("performance", None)  # measured before compiling


def _export(nlp: Language, pipe: TrainableParser, int8: bool) -> dict[str, bytes]:
    layer: Any = pipe.model.get_ref("tok2vec")
    if layer.name != encoder.NAME:
        raise ArgraphError(
            "Only a pipeline whose tok2vec is spacy_argraph.Encoder.v1 can be compiled: "
            "train with that layer, as configs/small.cfg and configs/base.cfg do."
        )
    scheme, shim, width = pipe.scheme, layer.shims[0], layer.get_dim("nO")
    [passage] = Passage.split(words_of(nlp.make_doc(_SAMPLE)))
    block = passage.block(np.array([[0, 2], [3, 5], [6, 7]]))
    window = next(Windower(shim.cfg["tokenizer"], layer.attrs["max_pieces"])(passage.words))
    ids, pool, network = window.ids[None], window.pool[None], shim.module.cpu()
    if int8:
        network = smoothed(network, torch.from_numpy(ids), torch.from_numpy(pool))
    vectors = np.ones((passage.end, width), dtype=np.float32)
    networks: dict[str, tuple[torch.nn.Module, Inputs]] = {
        "encoder": (
            network,
            {
                "ids": (ids, {1: "pieces"}),
                "pool": (pool, {1: "words", 2: "pieces"}),
            },
        ),
        "linker": (
            Committee(pipe.model.linkers),
            {
                "vectors": (vectors[block.words], {0: "words"}),
                "pool": (block.pool, {1: "n", 2: "words"}),
                "features": (block.features, {0: "n"}),
                "pairs": (block.pairs, {0: "n", 1: "n"}),
            },
        ),
    }
    if scheme.finds_spans:
        networks["tagger"] = (
            pipe.model.heads["tagger"],
            {
                "vectors": (vectors, {0: "words"}),
                "features": (passage.word_features(), {0: "words"}),
            },
        )
    manifest = {
        "format": FORMAT,
        "width": width,
        "max_pieces": layer.attrs["max_pieces"],
        "scheme": asdict(scheme),
    }
    files = {
        MANIFEST: json.dumps(manifest, indent=1).encode(),
        TOKENIZER: shim.cfg["tokenizer"].encode(),
    }
    with TemporaryDirectory() as folder:
        for name, (module, inputs) in networks.items():
            path = Path(folder) / f"{name}.onnx"
            _trace(module, inputs, path)
            if int8:
                (_quantize if name == "encoder" else _store_in_float16)(path)
            files[path.name] = path.read_bytes()
    return files


def _trace(module: torch.nn.Module, inputs: Inputs, path: Path) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer warns of every Python condition
        torch.onnx.export(
            module.cpu().eval(),
            tuple(torch.from_numpy(example) for example, _ in inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_axes={name: axes for name, (_, axes) in inputs.items()},
            opset_version=17,
            dynamo=False,
        )


def _quantize(path: Path) -> None:
    logging.disable(logging.WARNING)  # advice meant for whoever calls the quantiser
    try:
        # 7-bit weights, because 8 can overflow on a CPU without VNNI.
        quantize_dynamic(
            path, path, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
        )
    finally:
        logging.disable(logging.NOTSET)


def _store_in_float16(path: Path) -> None:
    """The heads take little time and lose accuracy in int8, so they only get smaller on disk."""
    model = onnx.load(path)
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT:
            name, half = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)
