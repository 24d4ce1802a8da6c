"""An encoder's vector, summed with the author's features before the output layer.

After SocialHaterBERT.
"""

import torch
from torch import Tensor, nn

from ml.serving.classifiers.context_features import fit_encoding
from ml.serving.classifiers.neural import NeuralClassifier
from ml.training.dataset import CannotTrain
from ml.training.recipes import Job
from ml.training.recipes.bert import head
from ml.training.recipes.neural import ContextBranch, fine_tune

_HIDDEN = 64


class ContextLayers(nn.Module):
    """An MLP for the numbers and one for the categories, summed and projected to logits.

    The output layer is linear, so adding these logits equals adding the vectors before it.
    """

    def __init__(self, numbers: int, categories: int, output: nn.Linear) -> None:
        super().__init__()
        self.widths = [width for width in (numbers, categories) if width]
        self.mlps = nn.ModuleList(_mlp(width, output.in_features) for width in self.widths)
        self.output = output

    def forward(self, rows: Tensor) -> Tensor:
        parts = zip(self.mlps, rows.split_with_sizes(self.widths, 1), strict=True)
        return torch.stack([mlp(part) for mlp, part in parts]).sum(0) @ self.output.weight.T


def _mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, outputs))


def train(job: Job) -> NeuralClassifier:
    encoding = fit_encoding([sample.context for sample in job.data.samples])
    widths = 2 * len(encoding["numbers"]), len(encoding["categories"])
    if not any(widths):
        raise CannotTrain("The social-bert recipe needs comments with authors or threads.")
    return fine_tune(
        job, head, ContextBranch(encoding, lambda layers: ContextLayers(*widths, layers[-1]))
    )
