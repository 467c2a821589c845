"""The encoder network: word pieces in, word vectors out."""

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm


class WordEncoder(nn.Module):
    """A word's vector is the top layer's, followed by that of `side_layer` unless that is 0."""

    def __init__(self, transformer: nn.Module, side_layer: int) -> None:
        super().__init__()
        self.transformer, self.side_layer = transformer, side_layer

    def forward(self, ids: Tensor, pool: Tensor, mask: Tensor | None = None) -> Tensor:
        """ids, mask: [batch, pieces]; pool: [batch, words, pieces] -> [batch, words, width]"""
        output = self.transformer(
            input_ids=ids, attention_mask=mask, output_hidden_states=bool(self.side_layer)
        )
        pieces = output.last_hidden_state
        if self.side_layer:
            side = output.hidden_states[self.side_layer]  # not every encoder normalises these
            pieces = torch.cat([pieces, layer_norm(side, [int(side.shape[-1])])], dim=-1)
        return pool @ pieces
