"""AutoAM (Cao 2023), above the encoder."""

import torch
from torch import Tensor, nn

from .losses import independent_link_loss, label_loss, type_loss


class AutoAM(nn.Module):
    def __init__(
        self,
        width: int,
        types: int,
        labels: int,
        *,
        hidden: int,
        dropout: float,
        attention: bool,
        distance: bool,
        relation_weight: float,
    ) -> None:
        super().__init__()
        self.relation_weight = relation_weight
        self.dropout = nn.Dropout(dropout)
        self.types = nn.Sequential(nn.Linear(width, hidden), nn.Tanh(), nn.Linear(hidden, types))
        self.attention = ArguAtten(width) if attention else None
        self.distance = nn.Linear(1, width, bias=False) if distance else None
        self.pair = nn.Linear((2 + distance) * width, hidden)
        self.relations = nn.Linear(hidden, 1 + labels)  # the first is "none"

    def forward(
        self, vectors: Tensor, pool: Tensor, features: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """From a `features.Block`, of which it uses only the mean, to `decoding.Scores`."""
        components = pool[0] @ self.dropout(vectors)  # [n, width]
        types = self.types(components)
        if self.attention is not None:
            components = self.attention(components)
        # The linear layer over [source, target, distance], applied to each part before pairing.
        weights = self.pair.weight.split(vectors.shape[-1], dim=1)
        source, target = components @ weights[0].T, components @ weights[1].T
        hidden = source[:, None] + target[None] + self.pair.bias  # [n, n, hidden]
        if self.distance is not None:
            order = torch.ones_like(types[:, :1]).cumsum(0)
            hidden = hidden + (order[:, None] - order[None]) * (weights[2] @ self.distance.weight).T
        logits = self.relations(hidden.tanh())
        # The softmax over {none, labels}, factored into "is there a link" and "which label".
        labels = logits[..., 1:]
        return types, labels.logsumexp(dim=-1) - logits[..., 0], labels

    def loss(
        self, scores: tuple[Tensor, ...], types: Tensor, labels: Tensor, **sizes: float
    ) -> Tensor:
        """Mean cross-entropy of components plus the weighted mean of ordered pairs."""
        pairs = independent_link_loss(scores[1], labels) + label_loss(scores[2], labels)
        components = type_loss(scores[0], types) / sizes["components"]
        return components + self.relation_weight * pairs / sizes["pairs"]

    def relation_parameters(self) -> list[nn.Parameter]:
        """Those that learn at the relation head's rate."""
        parts = (self.distance, self.pair, self.relations)
        return [p for part in parts if part is not None for p in part.parameters()]

    def output_layers(self) -> tuple[nn.Module, nn.Module]:
        """The layers whose last rows stand for the types and for the labels."""
        return self.types[-1], self.relations


class ArguAtten(nn.Module):
    """One head of self-attention over a document's components, with residual and layer norm."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 3 * width, bias=False)
        self.norm = nn.LayerNorm(width)
        self.scale = width**-0.5

    def forward(self, components: Tensor) -> Tensor:
        """[n, width] -> [n, width]"""
        query, key, value = self.project(components).chunk(3, dim=-1)
        return self.norm(components + (query @ key.T * self.scale).softmax(dim=-1) @ value)
