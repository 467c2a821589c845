"""Summed losses over one block. `labels` is [n, n], negative where there is no link."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy


def off_diagonal(square: Tensor) -> Tensor:
    """[n, n] -> [n * (n - 1)], the ordered pairs of different components."""
    return square[~torch.eye(len(square), dtype=torch.bool, device=square.device)]


def type_loss(logits: Tensor, types: Tensor) -> Tensor:
    """logits: [n, types]; types: [n]"""
    return cross_entropy(logits, types, reduction="sum")


def label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """logits: [n, n, labels]. Only linked pairs count."""
    return cross_entropy(logits[labels >= 0], labels[labels >= 0], reduction="sum")


def independent_link_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """logits: [n, n]. Each ordered pair of different components is a yes or a no."""
    return binary_cross_entropy_with_logits(
        off_diagonal(logits), (off_diagonal(labels) >= 0).float(), reduction="sum"
    )


def single_target_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """logits: [n, n]. Each component picks one of its right targets, or itself if it has none."""
    right = (labels >= 0) | torch.diag((labels < 0).all(dim=1))
    return (logits.logsumexp(dim=1) - logits.masked_fill(~right, -torch.inf).logsumexp(dim=1)).sum()


def divergence(first: Tensor, second: Tensor, *, binary: bool = False) -> Tensor:
    """The mean of the two KL divergences between logits over the last axis, or of yes and no."""
    a, b = (x.sigmoid() if binary else x.softmax(dim=-1) for x in (first, second))
    return ((a - b) * (first - second)).sum() / 2
