"""Adapt the base model's heads and its exit."""

from ml.scores import VERDICTS
from ml.training.adapt import adapt
from ml.training.dataset import CannotTrain
from ml.training.recipes import Job, Trained


def train(job: Job) -> Trained:
    if job.data.classes != VERDICTS:
        raise CannotTrain("The default recipe learns keep and remove, not named classes.")
    job.base.bert.prepare()
    samples = job.data.samples
    cascade, unseen = adapt(
        job.base,
        [sample.text for sample in samples],
        [sample.answer in job.data.flagged for sample in samples],
        weights=[sample.stands_for for sample in samples],
        background=job.data.background,
        report=job.report,
    )
    return Trained(cascade, unseen)
