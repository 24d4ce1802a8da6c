"""Adapt the base model's heads and its exit."""

from ml.scores import VERDICTS
from ml.training.community.adapt import Trained, adapt
from ml.training.dataset import CannotTrain
from ml.training.recipes import Job


def train(job: Job) -> Trained:
    if job.data.classes != VERDICTS:
        raise CannotTrain("The default recipe learns keep and remove, not named classes.")
    job.base.bert.prepare()
    return adapt(job.base, job.data.samples, job.data.background, job.on_progress)
