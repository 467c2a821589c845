"""The project's own `tok2vec` layer: a Hugging Face model over the shared windows."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from .annotations import words_of
from .errors import ArgraphError
from .nn import huggingface
from .nn.encoder import WordEncoder
from .shims import ModuleShim
from .windows import Window, Windower

NAME = "argraph_encoder"
_BATCH_PIECES = 8192
_MIN_FILL = 0.85  # of a batch's longest window: shorter ones would be too much padding

_windower = lru_cache(maxsize=4)(Windower)


def build_encoder(
    name: str, max_pieces: int, dropped_layers: int, side_layer: int
) -> Model[list[Doc], list[Floats2d]]:
    return Model(
        NAME,
        _forward,
        init=partial(_initialize, side_layer),
        dims={"nO": None},
        shims=[ModuleShim(_rebuild)],
        attrs={"name": name, "max_pieces": max_pieces, "dropped_layers": dropped_layers},
    )


def side_layer_of(model: Any) -> int:
    """The layer whose vectors are the second half of a `tok2vec`'s output, or 0 if none is."""
    return model.shims[0].module.side_layer if model.name == NAME else 0


def _rebuild(cfg: dict[str, Any]) -> WordEncoder:
    return WordEncoder(huggingface.rebuild(cfg["config"]), cfg.get("side_layer", 0))


def _initialize(side_layer: int, model: Any, X: Any = None, Y: Any = None) -> None:
    shim = model.shims[0]
    if shim.module is None:
        transformer, cfg = huggingface.download(model.attrs["name"], model.attrs["dropped_layers"])
        if not 8 <= model.attrs["max_pieces"] <= transformer.config.max_position_embeddings:
            raise ArgraphError(
                "'max_pieces' must be from 8 to the encoder's "
                f"{transformer.config.max_position_embeddings} positions."
            )
        shim.create(cfg, WordEncoder(transformer, side_layer))
    config = shim.module.transformer.config
    if not 0 <= side_layer < config.num_hidden_layers:
        raise ArgraphError(
            f"'side_layer' must be below the encoder's {config.num_hidden_layers} layers."
        )
    # It has no weights, so the config decides even when training starts from another pipeline.
    shim.cfg["side_layer"] = shim.module.side_layer = side_layer
    model.set_dim("nO", config.hidden_size * (2 if side_layer else 1), force=True)


def _forward(model: Any, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    """A token's vector is the mean of its pieces; white space and list markers get zeros."""
    shim = model.shims[0]
    windower = _windower(shim.cfg["tokenizer"], model.attrs["max_pieces"])
    placed = [
        (window, i, words.tokens[window.words])
        for i, words in enumerate(map(words_of, docs))
        for window in windower(words)
    ]
    outputs = [model.ops.alloc2f(len(doc), model.get_dim("nO")) for doc in docs]
    pending = []
    shim.module.train(is_train)
    for batch in _batches(placed):
        with torch.set_grad_enabled(is_train):
            vectors = shim.module(*(t.to(shim.device) for t in _pad([w for w, _, _ in batch])))
        for (_, i, tokens), rows in zip(batch, vectors.detach(), strict=True):
            outputs[i][tokens] += torch2xp(rows[: len(tokens)], ops=model.ops)
        if is_train:
            pending.append((batch, vectors))

    def backprop(d_outputs: list[Floats2d]) -> list[Doc]:
        for batch, vectors in pending:
            gradient = torch.zeros_like(vectors)
            for (_, i, tokens), rows in zip(batch, gradient, strict=True):
                rows[: len(tokens)] = xp2torch(d_outputs[i][tokens], device=shim.device)
            vectors.backward(gradient)
        return []

    return outputs, backprop


def _batches(placed: list[tuple[Window, int, Any]]) -> Iterator[list[tuple[Window, int, Any]]]:
    """Windows of similar length, within a budget of pieces."""
    batch: list[tuple[Window, int, Any]] = []
    for item in sorted(placed, key=lambda item: -len(item[0].ids)):
        longest = len(batch[0][0].ids) if batch else 0
        if len(item[0].ids) < _MIN_FILL * longest or (len(batch) + 1) * longest > _BATCH_PIECES:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


def _pad(windows: list[Window]) -> list[torch.Tensor]:
    """ids, pool and mask, as `WordEncoder` takes them."""
    words, pieces = np.max([window.pool.shape for window in windows], axis=0)
    ids, mask = np.zeros((2, len(windows), pieces), dtype=np.int64)
    pool = np.zeros((len(windows), words, pieces), dtype=np.float32)
    for i, window in enumerate(windows):
        ids[i, : len(window.ids)], mask[i, : len(window.ids)] = window.ids, 1
        pool[i, : len(window.pool), : len(window.ids)] = window.pool
    return [torch.from_numpy(array) for array in (ids, pool, mask)]
