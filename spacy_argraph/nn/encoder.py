"""The encoder network: word pieces in, word vectors out."""

from torch import Tensor, nn


class WordEncoder(nn.Module):
    def __init__(self, transformer: nn.Module) -> None:
        super().__init__()
        self.transformer = transformer

    def forward(self, ids: Tensor, pool: Tensor, mask: Tensor | None = None) -> Tensor:
        """ids, mask: [batch, pieces]; pool: [batch, words, pieces] -> [batch, words, width]"""
        return pool @ self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state
