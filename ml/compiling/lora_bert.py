"""The small BERT in torch: a hub encoder, a low-rank adapter and a head for the categories."""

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
    def __init__(self, encoder_folder: str, *, layers: int, rank: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            encoder_folder,
            add_pooling_layer=False,
            attn_implementation="eager",  # Twice as fast as SDPA to train on a CPU.
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
        )
        self.encoder.encoder.layer = self.encoder.encoder.layer[:layers]
        for name, parameter in self.encoder.named_parameters():
            parameter.requires_grad_(parameter.dim() == 1 and "embeddings" not in name)
        for linear in self._linears():
            update = LowRankUpdate(linear.out_features, linear.in_features, rank)
            parametrize.register_parametrization(linear, "weight", update)
        self.head = nn.Linear(self.encoder.config.hidden_size, len(CATEGORIES))

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Return each text's category logits and its vector."""
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        if mask is None:
            vector = states.mean(1)
        else:
            vector = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.head(vector), vector

    def adapter(self) -> dict[str, Tensor]:
        """Return the weights that training changes."""
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    def merge(self) -> None:
        """Fold the adapter into the encoder, after which it costs nothing to run."""
        for linear in self._linears():
            parametrize.remove_parametrizations(linear, "weight")

    def _linears(self) -> list[nn.Linear]:
        return [module for module in self.encoder.modules() if isinstance(module, nn.Linear)]
