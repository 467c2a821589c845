"""Link networks that learn apart and answer together."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class Committee(nn.Module):
    """Each member reads its own share of the word vectors, and has its own loss.

    A network on fine-tuned layers and one on a frozen layer make different mistakes, so the mean
    of their logits is better than either. Sharing a loss would let one lean on the other.
    """

    def __init__(self, members: Sequence[nn.Module]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def answers(self, vectors: Tensor, *block: Tensor) -> list[tuple[Tensor, ...]]:
        """From a `features.Block` to each member's `decoding.Scores`."""
        shares = vectors.chunk(len(self.members), dim=-1)
        return [member(share, *block) for member, share in zip(self.members, shares, strict=True)]

    def forward(self, vectors: Tensor, *block: Tensor) -> tuple[Tensor, ...]:
        kinds = zip(*self.answers(vectors, *block), strict=True)
        return tuple(torch.stack(logits).mean(dim=0) for logits in kinds)
