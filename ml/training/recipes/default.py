"""Adapt the base model's heads and its exit."""

from dataclasses import replace

from ml.progress import ignore_progress
from ml.scores import VERDICTS
from ml.training.community.adapt import Trained, adapt
from ml.training.community.harm import keeps_behaviour
from ml.training.dataset import CannotTrain
from ml.training.recipes import Job

_FIRM = 4


def train(job: Job) -> Trained:
    if job.data.classes != VERDICTS:
        raise CannotTrain("The default recipe learns keep and remove, not named classes.")
    job.base.bert.prepare()
    trained = adapt(job.base, job.data, job.on_progress)
    # Where "gay" is only ever an insult, good labels too can push out what must not be forgotten.
    if job.data.gated and not keeps_behaviour(job.base, trained.cascade).passed:
        trained = adapt(job.base, replace(job.data, safety_weight=_FIRM), ignore_progress)
    return trained
