"""Preparing an encoder for int8.

A few channels of a transformer's activations are far larger than the rest, and one int8 scale for
all of them rounds the rest away. Dividing those channels down, and multiplying their weights up,
leaves the function the same (the idea of SmoothQuant).
"""

from copy import deepcopy

import torch
from torch import Tensor, nn

_ORDINARY = 0.99  # the share of a layer's channels that are left alone
_STRENGTH = 0.7  # how much of an outlier, in log scale, moves into the weights


class SmoothedLinear(nn.Module):
    def __init__(self, linear: nn.Linear, peaks: Tensor) -> None:
        """peaks: [in_features], each input channel's largest magnitude."""
        super().__init__()
        scale = (peaks / peaks.quantile(_ORDINARY).clamp(min=1e-6)).clamp(min=1) ** _STRENGTH
        self.shrink = nn.Buffer(1 / scale)
        self.linear = linear
        linear.weight.data *= scale

    def forward(self, inputs: Tensor) -> Tensor:
        return self.linear(inputs * self.shrink)


def smoothed(module: nn.Module, *sample: Tensor) -> nn.Module:
    """A copy whose linear layers are smoothed by what they see on the sample input."""
    module = deepcopy(module).eval()
    peaks: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(dim=0)

    layers = {name: layer for name, layer in module.named_modules() if isinstance(layer, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(record) for layer in layers.values()]
    with torch.no_grad():
        module(*sample)
    for (name, layer), hook in zip(layers.items(), hooks, strict=True):
        hook.remove()
        if layer in peaks:
            module.set_submodule(name, SmoothedLinear(layer, peaks[layer]))
    return module
