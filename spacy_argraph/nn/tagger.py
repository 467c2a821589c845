"""The network that scores words for `tagging`."""

import torch
from torch import Tensor, nn

from ..features import WORD_FEATURES


class Tagger(nn.Module):
    """A small BiLSTM joins the encoder's windows, so that each word knows its whole passage."""

    def __init__(self, width: int, *, hidden: int = 128, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.words = nn.Linear(width, hidden)
        self.places = nn.Linear(WORD_FEATURES, hidden)
        self.context = nn.LSTM(hidden, hidden // 2, bidirectional=True)
        self.output = nn.Linear(2 * hidden, 3)

    def forward(self, vectors: Tensor, features: Tensor) -> Tensor:
        """vectors: [words, width]; features: [words, WORD_FEATURES] -> [words, 3]"""
        top = vectors[:, : self.words.in_features]  # a side layer's vectors may follow
        words = nn.functional.gelu(self.words(self.dropout(top)) + self.places(features))
        context = self.context(words[:, None])[0][:, 0]
        return self.output(torch.cat([words, context], dim=-1))
