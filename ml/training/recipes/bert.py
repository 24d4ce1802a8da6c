"""Plain fine-tuning: one layer on the mean of the encoder's states."""

from torch import nn

from ml.serving.classifiers.neural import Neural
from ml.training.recipes import Job
from ml.training.recipes.layers import Mean
from ml.training.recipes.neural import fine_tune


def head(width: int, classes: int) -> nn.Module:
    return nn.Sequential(Mean(), nn.Linear(width, classes))


def train(job: Job) -> Neural:
    return fine_tune(job, head)
