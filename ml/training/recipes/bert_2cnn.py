"""An encoder and two convolutions. The first pooling is local, so that the second can follow."""

from torch import nn

from ml.serving.classifiers.neural import Neural
from ml.training.recipes import Job
from ml.training.recipes.layers import KERNELS, LocalPool, Strongest, convolution
from ml.training.recipes.neural import fine_tune


def head(width: int, classes: int) -> nn.Module:
    return nn.Sequential(
        convolution(width),
        LocalPool(),
        convolution(KERNELS),
        Strongest(),
        nn.Linear(KERNELS, classes),
    )


def train(job: Job) -> Neural:
    return fine_tune(job, head)
