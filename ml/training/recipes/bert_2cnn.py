"""An encoder and two convolutions. The first pooling is local, so that the second can follow."""

from torch import nn

from ml.serving.classifiers.neural import NeuralClassifier
from ml.training.recipes import Job
from ml.training.recipes.layers import KERNELS, GlobalMaxPool, LocalMaxPool, convolution
from ml.training.recipes.neural import fine_tune


def head(width: int, classes: int) -> nn.Module:
    return nn.Sequential(
        convolution(width),
        LocalMaxPool(),
        convolution(KERNELS),
        GlobalMaxPool(),
        nn.Linear(KERNELS, classes),
    )


def train(job: Job) -> NeuralClassifier:
    return fine_tune(job, head)
