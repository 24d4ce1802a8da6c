"""An encoder, a convolution and global pooling."""

from torch import nn

from ml.classifiers.neural import Neural
from ml.training.layers import KERNELS, Strongest, convolution
from ml.training.neural import fine_tune
from ml.training.recipes import Job


def head(width: int, classes: int) -> nn.Module:
    return nn.Sequential(convolution(width), Strongest(), nn.Linear(KERNELS, classes))


def train(job: Job) -> Neural:
    return fine_tune(job, head)
