"""The small BERT in torch, for training: a hub encoder, a low-rank adapter and two heads.

ml/compiling/graph.py builds the same network from the adapter, without torch.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize
from transformers import AutoModel

from ml.scores import CATEGORIES


class LowRankUpdate(nn.Module):
    """Adds a trainable low-rank update to a frozen weight (LoRA)."""

    def __init__(self, rows: int, columns: int, rank: int) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(rows, rank))
        self.down = nn.Parameter(torch.randn(rank, columns) / columns**0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return weight + self.up @ self.down


class LoraBert(nn.Module):
    """Its last layer attends only from the mean of the tokens, at a sixth of the cost."""

    def __init__(self, encoder_folder: str, *, layers: int, rank: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            encoder_folder, add_pooling_layer=False, hidden_dropout_prob=0.0
        )
        self.encoder.encoder.layer = self.encoder.encoder.layer[:layers]
        for name, parameter in self.encoder.named_parameters():
            parameter.requires_grad_(parameter.dim() == 1 and "embeddings" not in name)
        for linear in [one for one in self.encoder.modules() if isinstance(one, nn.Linear)]:
            update = LowRankUpdate(linear.out_features, linear.in_features, rank)
            parametrize.register_parametrization(linear, "weight", update)
        width = self.encoder.config.hidden_size
        self.head = nn.Linear(width, len(CATEGORIES))
        nn.init.constant_(self.head.bias, -3)
        self.projection = nn.Linear(width, width)
        nn.init.eye_(self.projection.weight)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return each text's category logits, and its vector."""
        *layers, last = self.encoder.encoder.layer
        states = self.encoder.embeddings(input_ids=ids)
        for layer in layers:
            states = self._layer(layer, states, states, mask)
        mean = masked_mean(states, mask)
        return self.head(self._layer(last, mean[:, None], states, mask)[:, 0]), self.projection(
            mean
        )

    def adapter(self) -> dict[str, Tensor]:
        """Return the weights that training changes."""
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def _layer(self, layer: Any, queries: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        def by_head(rows: Tensor) -> Tensor:
            return rows.view(
                *rows.shape[:2], self.encoder.config.num_attention_heads, -1
            ).transpose(1, 2)

        attention = layer.attention.self
        query, key, value = map(
            by_head, (attention.query(queries), attention.key(states), attention.value(states))
        )
        # Twice as fast as scaled_dot_product_attention to train on a CPU.
        scores = query @ key.mT * query.shape[-1] ** -0.5 - 1e4 * (~mask[:, None, None]).to(
            query.dtype
        )
        attended = layer.attention.output(
            (scores.softmax(-1) @ value).transpose(1, 2).flatten(2), queries
        )
        output: Tensor = layer.output(layer.intermediate(attended), attended)
        return output


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
