"""Letting each candidate link see the others."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad


class PairContext(nn.Module):
    """One round in which a pair reads those that argue for or against it.

    These are its reverse, the links from its source's neighbours to the same target (reasons come
    in runs), and the strongest links into and out of each of its ends.
    """

    def __init__(self, width: int, *, dropout: float = 0.1) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.near = nn.Linear(4 * width, width)
        self.ends = nn.Linear(2 * width, 2 * width, bias=False)

    def forward(self, pairs: Tensor) -> Tensor:
        """pairs: [n, n, width], source by target -> [n, n, width]"""
        padded = pad(pairs, (0, 0, 0, 0, 1, 1))
        near = torch.cat([pairs, pairs.transpose(0, 1), padded[:-2], padded[2:]], dim=-1)
        strongest = torch.cat([pairs.amax(dim=1), pairs.amax(dim=0)], dim=-1)  # [n, 2 * width]
        source, target = self.ends(self.dropout(strongest)).chunk(2, dim=-1)
        return pairs + gelu(self.near(self.dropout(near)) + source[:, None] + target[None])
