"""All that touches Hugging Face: loading an encoder, and making it cheap to fine-tune."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from ..errors import ArgraphError

_CACHE_BYTES = 2 * 1024**3


def download(name: str, dropped_layers: int = 0) -> tuple[PreTrainedModel, dict[str, Any]]:
    """A pretrained model from the hub or a folder, and all that `rebuild` needs to work offline."""
    config = AutoConfig.from_pretrained(name)
    if not 0 <= dropped_layers < config.num_hidden_layers:
        raise ArgraphError(
            f"'dropped_layers' must be below the encoder's {config.num_hidden_layers} layers."
        )
    config.num_hidden_layers -= dropped_layers
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[: config.num_hidden_layers]
    if hasattr(config, "attention_probs_dropout_prob"):
        config.attention_probs_dropout_prob = 0.0  # it rules out the fast attention kernel on CPUs
    model = AutoModel.from_pretrained(name, config=config, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str()
    return _without_pooler(model), {"config": config.to_diff_dict(), "tokenizer": tokenizer}


def rebuild(config: dict[str, Any]) -> PreTrainedModel:
    """A model of the saved shape, whose weights are still to be loaded."""
    return _without_pooler(
        AutoModel.from_config(AutoConfig.for_model(**config), dtype=torch.float32)
    )


def prepare_for_training(module: nn.Module, *, frozen_layers: int, mixed_precision: bool) -> None:
    """Set up the Hugging Face model inside `module`, if there is one."""
    model = next((m for m in module.modules() if isinstance(m, PreTrainedModel)), None)
    if model is None:
        return
    if frozen_layers:
        _FrozenLayers(model, frozen_layers)
    if mixed_precision:
        model.forward = partial(_forward_in_bfloat16, model)  # type: ignore[method-assign]


def has_native_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _forward_in_bfloat16(model: PreTrainedModel, *args: Any, **kwargs: Any) -> Any:
    with torch.autocast(model.device.type, torch.bfloat16, enabled=model.training):
        output = type(model).forward(model, *args, **kwargs)
    for key, value in output.items():
        if isinstance(value, Tensor):
            output[key] = value.float()
    return output


def _without_pooler(model: PreTrainedModel) -> PreTrainedModel:
    model.pooler = None  # type: ignore[assignment]
    return model


class _FrozenLayers:
    """Freezes the embeddings and the lowest layers, and runs them only once for each window.

    Their output is the same in every epoch, so it is kept, up to `_CACHE_BYTES`.
    """

    def __init__(self, model: PreTrainedModel, count: int) -> None:
        depth = model.config.num_hidden_layers
        if not 0 < count < depth:
            raise ArgraphError(f"'frozen_layers' must be below the encoder's {depth} layers.")
        layers = next(
            m for m in model.modules() if isinstance(m, nn.ModuleList) and len(m) == depth
        )
        self.frozen = nn.ModuleList([model.get_submodule("embeddings"), *list(layers)[:count]])
        self.frozen.requires_grad_(False)
        self.cache: dict[tuple[int, ...], Tensor] = {}
        self.room = _CACHE_BYTES
        model.register_forward_pre_hook(self._look_up, with_kwargs=True)
        for layer in list(layers)[:count]:
            layer.forward = partial(self._run, layer)

    def _look_up(self, _: nn.Module, __: Any, inputs: dict[str, Tensor]) -> None:
        self.frozen.eval()  # no dropout
        rows = zip(inputs["input_ids"], inputs["attention_mask"].bool(), strict=True)
        self.keys = [tuple(ids[mask].tolist()) for ids, mask in rows]
        self.known = all(key in self.cache for key in self.keys)

    def _run(self, layer: nn.Module, hidden: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if not self.known:
            hidden = type(layer).forward(layer, hidden, *args, **kwargs)
        if layer is not self.frozen[-1]:
            return hidden
        for row, key in zip(hidden, self.keys, strict=True):
            if self.known:
                row[: len(key)] = self.cache[key]
            elif self.room > 0 and key not in self.cache:
                self.cache[key] = row[: len(key)].to("cpu", copy=True)
                self.room -= self.cache[key].nbytes
        return hidden
