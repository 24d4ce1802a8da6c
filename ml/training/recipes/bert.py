"""Plain fine-tuning: one layer on the mean of the encoder's states."""

from torch import nn

from ml.classifiers.neural import Neural
from ml.training.layers import Mean
from ml.training.neural import fine_tune
from ml.training.recipes import Job


def head(width: int, classes: int) -> nn.Module:
    return nn.Sequential(Mean(), nn.Linear(width, classes))


def train(job: Job) -> Neural:
    return fine_tune(job, head)
