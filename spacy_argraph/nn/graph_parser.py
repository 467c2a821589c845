"""GraphParser, above the encoder."""

from torch import Tensor, nn
from torch.nn.functional import gelu

from ..features import COMPONENT_FEATURES, PAIR_BUCKETS, POOLS
from .losses import (
    divergence,
    independent_link_loss,
    label_loss,
    off_diagonal,
    single_target_loss,
    type_loss,
)
from .pair_context import PairContext


class GraphParser(nn.Module):
    def __init__(
        self,
        width: int,
        types: int,
        labels: int,
        *,
        single_target: bool,
        hidden: int,
        dropout: float,
        pair_rounds: int,
    ) -> None:
        super().__init__()
        self.single_target = single_target
        self.dropout = nn.Dropout(dropout)
        self.words = nn.Linear(POOLS * width, hidden)
        self.places = nn.Linear(COMPONENT_FEATURES, hidden)
        self.context = nn.LSTM(hidden, hidden // 2, bidirectional=True)
        self.norm = nn.LayerNorm(hidden)
        self.types = nn.Sequential(nn.Linear(hidden, hidden), nn.GELU(), nn.Linear(hidden, types))
        self.sides = nn.Linear(hidden, 4 * hidden)
        self.distances = nn.Embedding(sum(PAIR_BUCKETS), hidden)
        nn.init.normal_(self.distances.weight, std=0.3)
        self.pair = nn.Linear(hidden, hidden // 2)
        self.rounds = nn.Sequential(*(PairContext(hidden // 2) for _ in range(pair_rounds)))
        self.relations = nn.Linear(hidden // 2, 1 + labels)  # the first is the link itself

    def forward(
        self, vectors: Tensor, pool: Tensor, features: Tensor, pairs: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """From a `features.Block` to `decoding.Scores`."""
        pooled = (pool @ vectors).transpose(0, 1).flatten(1)  # [n, POOLS * width]
        components = self.words(self.dropout(pooled)) + self.places(features)  # [n, hidden]
        context = self.context(self.dropout(components)[:, None])[0][:, 0]
        components = self.dropout(self.norm(components + 2 * context))
        source, target, left, right = self.sides(components).chunk(4, dim=-1)
        hidden = source[:, None] + target[None] + left[:, None] * right[None]  # [n, n, hidden]
        hidden = gelu(self.pair(gelu(hidden + self.distances(pairs).sum(dim=2))))
        logits = self.relations(self.rounds(hidden))
        return self.types(components), logits[..., 0], logits[..., 1:]

    def loss(
        self, scores: tuple[Tensor, ...], types: Tensor, labels: Tensor, **sizes: float
    ) -> Tensor:
        """Cross-entropies of types, links and labels, for each component."""
        link_loss = single_target_loss if self.single_target else independent_link_loss
        links = link_loss(scores[1], labels) + label_loss(scores[2], labels)
        return (type_loss(scores[0], types) + links) / sizes["components"]

    def disagreement(self, first: tuple[Tensor, ...], second: tuple[Tensor, ...]) -> Tensor:
        """How far apart two answers' types and links are, summed over the components."""
        if self.single_target:
            links = divergence(first[1], second[1])
        else:
            links = divergence(off_diagonal(first[1]), off_diagonal(second[1]), binary=True)
        return divergence(first[0], second[0]) + links

    def relation_parameters(self) -> list[nn.Parameter]:
        """Those that learn at the relation head's rate."""
        parts = (self.sides, self.distances, self.pair, self.rounds, self.relations)
        return [p for part in parts for p in part.parameters()]

    def output_layers(self) -> tuple[nn.Module, nn.Module]:
        """The layers whose last rows stand for the types and for the labels."""
        return self.types[-1], self.relations
