"""An encoder, an LSTM, and a convolution over the LSTM's outputs."""

from torch import nn

from ml.serving.classifiers.neural import Neural
from ml.training.recipes import Job
from ml.training.recipes.layers import KERNELS, Lstm, Strongest, convolution
from ml.training.recipes.neural import fine_tune


def head(width: int, classes: int) -> nn.Module:
    return nn.Sequential(Lstm(width), convolution(width), Strongest(), nn.Linear(KERNELS, classes))


def train(job: Job) -> Neural:
    return fine_tune(job, head)
