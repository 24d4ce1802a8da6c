"""What a community's model gains from the queue: python -m benchmarks.learning DATA_FOLDER"""

import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from copy import copy
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import print_table, rows_of, start_a_site
from ml.scores import THRESHOLD
from ml.serving.files import base_model

# Each set's checkpoints, in decisions.
SETS = {
    "conda": [50, 100, 250, 500, 1000],
    "gametox": [50, 100, 250, 500],
    "counter_speech": [50, 100, 250],
    "reddit_advertising": [50, 100, 250],
}
SEEDS = 5
IMPORTED = 1000


def scores_of(model, rows):
    results = model.score([row["text"] for row in rows])
    return np.array([one.score for one in results]), np.array([row["label"] == "1" for row in rows])


def auc(model, rows):
    return roc_auc_score(*scores_of(model, rows)[::-1])


def replay(data, name, seed):
    """Return the live model's AUC on the dev split at each checkpoint, and other findings."""
    from annotate.training.earned import offer
    from benchmarks.replay import Replay

    train, dev = rows_of(data, name, "train"), rows_of(data, name)
    if not train:
        train, dev = dev[:-800], dev[-800:]
    community, found = Replay(train, seed), {"Base": auc(base_model(), dev)}
    for decisions in SETS[name]:
        community.work_the_queue(decisions)
        found[f"{decisions:,}"] = auc(community.live_model(), dev)
    if name == "conda":
        offered = offer(community.community, 0.95)
        # On comments of the train split that have not arrived: dev lacks all that is repeated.
        later = [
            {"text": sent.text, "label": str(int(community.truth[sent.id]))}
            for sent in islice(community.stream, 5000)
        ]
        scores, truth = scores_of(community.live_model(), later)
        taken = scores >= (offered.proof.threshold if offered else 2)
        found["Share of the queue earned"] = taken.sum() / (scores >= THRESHOLD).sum()
        found["Errors in that"] = 1 - truth[taken].mean() if taken.any() else 0
    if len(train) > IMPORTED:
        imported = Replay(train, seed)
        imported.import_decisions(IMPORTED)
        found[f"{IMPORTED:,} imported"] = auc(imported.live_model(), dev)
    return found


def main(data, pool):
    runs = {name: [pool.submit(replay, data, name, seed) for seed in range(SEEDS)] for name in SETS}
    for name, seeds in runs.items():
        figures = defaultdict(list)
        for run in seeds:
            for what, figure in run.result().items():
                figures[what].append(figure)
        print_table(
            [name, "Mean", "Lowest", "Highest"],
            (
                (what, *(f"{f(each):.3f}" for f in (np.mean, min, max)))
                for what, each in figures.items()
            ),
        )


if __name__ == "__main__":
    bert = base_model().bert
    bert.prepare()
    # The same scores, without reading the same comments again for each version.
    bert.predict = copy(bert).remembering.predict
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(None, get_context("fork"), start_a_site, [scratch]) as pool,
    ):
        main(Path(sys.argv[1]), pool)
