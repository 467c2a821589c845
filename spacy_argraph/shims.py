"""Holding a torch module in a Thinc model when its shape is known only later."""

from collections.abc import Callable
from typing import Any

import srsly
from safetensors.torch import load, save
from thinc.api import PyTorchShim, get_torch_default_device
from torch import nn


class ModuleShim(PyTorchShim):
    """Saves `cfg` beside the weights, and rebuilds the module from it with `build` on loading."""

    def __init__(self, build: Callable[[dict[str, Any]], nn.Module]) -> None:
        super().__init__(None)
        self.build = build

    @property
    def module(self) -> Any:
        return self._model

    def create(self, cfg: dict[str, Any], module: nn.Module | None = None) -> None:
        self.cfg = cfg
        self._model = (module or self.build(cfg)).to(get_torch_default_device())

    def finish_update(self, optimizer: Any) -> None:
        if self._model is not None:
            super().finish_update(optimizer)

    def to_bytes(self) -> bytes:
        state = None if self._model is None else save(self._model.state_dict())
        return srsly.msgpack_dumps({"config": srsly.json_dumps(self.cfg), "state": state})

    def from_bytes(self, bytes_data: bytes) -> "ModuleShim":
        saved = srsly.msgpack_loads(bytes_data)
        if saved["state"] is not None:
            self.create(srsly.json_loads(saved["config"]))  # type: ignore[arg-type]
            self._model.load_state_dict(load(saved["state"]))
        return self
