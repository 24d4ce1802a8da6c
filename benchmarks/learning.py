"""How much a community's model gains from its labels: python -m benchmarks.learning DATA_FOLDER"""

import os
import sys
import tempfile
from pathlib import Path

import django
import numpy as np
from django.core.management import call_command
from matplotlib import pyplot
from sklearn.metrics import roc_auc_score

from benchmarks.common import print_table, rows_of
from ml.files import base_model

SETS = ["conda", "gametox", "stormfront"]
SEEDS = range(2)
STEPS = [200, 500, 1000, 2000]
WAYS = {
    "Working the queue": "work_the_queue",
    "Random sample": "label_at_random",
    "Teach the model": "teach_the_model",
}
PLOT = Path(__file__).parent.parent / "docs" / "learning.svg"


def auc(model, dev):
    scores = [result.score for result in model.score([row["text"] for row in dev])]
    return roc_auc_score([row["label"] == "1" for row in dev], scores)


def curve(train, dev, way, seed):
    """Yield the AUC of the model that is live after each step."""
    from benchmarks.replay import Replay

    replay = Replay(train, seed)
    for step in STEPS:
        getattr(replay, way)(until=step)
        yield auc(replay.train()[0], dev)


def careless(train, dev, seed):
    """After 500 sound labels come 1,000 from someone who flips three in ten."""
    from benchmarks.replay import Replay

    replay = Replay(train, seed)
    replay.label_at_random(until=500)
    before = replay.train()[0]
    replay.flips = 0.3
    replay.label_at_random(until=1500)
    return [f"{auc(model, dev):.3f}" for model in (before, *reversed(replay.train()))]


def curves(sets):
    figure, panels = pyplot.subplots(1, len(sets), figsize=(10, 3.2), layout="constrained")
    for panel, (name, (train, dev)) in zip(panels, sets.items(), strict=True):
        base = auc(base_model(), dev)
        for title, way in WAYS.items():
            aucs = [base, *np.mean([list(curve(train, dev, way, seed)) for seed in SEEDS], axis=0)]
            panel.plot([0, *STEPS], aucs, marker="o", label=title)
            yield name, title, *(f"{value:.3f}" for value in aucs)
        panel.set(title=name, xlabel="Comments judged")
    panels[0].set(ylabel="AUC of the live model")
    panels[0].legend()
    figure.savefig(PLOT)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    sets = {name: (rows_of(data, name, "train"), rows_of(data, name)) for name in SETS}
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            FLAGDESK_DATA=folder,
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        base_model().bert.prepare()
        print_table(["Dev AUC", "Labels from", "0", *map(str, STEPS)], curves(sets))
        rows = ([name, *careless(*sets[name], seed)] for name in SETS[:2] for seed in SEEDS)
        print_table(["Flipped labels", "Live before", "Candidate", "Live after"], rows)
