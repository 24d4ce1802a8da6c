"""Plain fine-tuning: one layer on the mean of the encoder's states."""

from torch import nn

from ml.serving.classifiers.neural import NeuralClassifier
from ml.training.recipes import Job
from ml.training.recipes.layers import GlobalMeanPool
from ml.training.recipes.neural import fine_tune


def head(width: int, classes: int) -> nn.Module:
    return nn.Sequential(GlobalMeanPool(), nn.Linear(width, classes))


def train(job: Job) -> NeuralClassifier:
    return fine_tune(job, head)
