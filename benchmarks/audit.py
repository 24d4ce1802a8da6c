"""Whether the audit's interval holds the truth: python -m benchmarks.audit DATA_FOLDER"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.common import print_table, rows_of
from ml.metrics import audit
from ml.scores import THRESHOLD
from ml.serving.files import base_model

TRAFFIC = 25_000
SHARE = 0.02
REPLAYS = 100


def replays(scores, abuse, rate):
    """Return how often the interval held the truth, and its mean width: by band, then uniform."""
    likely = np.where(abuse, rate / abuse.sum(), (1 - rate) / (~abuse).sum())
    outcomes = []
    for seed in range(REPLAYS):
        rng = np.random.default_rng(seed)
        rows = rng.choice(len(scores), TRAFFIC, p=likely)
        for chances in (audit.chances(scores[rows], SHARE * TRAFFIC), np.full(TRAFFIC, SHARE)):
            drawn = rng.random(TRAFFIC) < chances
            found = audit.estimate(abuse[rows][drawn], chances[drawn])
            outcomes += [found.low <= abuse[rows].mean() <= found.high, found.high - found.low]
    held, width, _, uniform_width = np.reshape(outcomes, (REPLAYS, 4)).mean(0)
    return f"{held * REPLAYS:.0f}", f"{width:.2%}", f"{uniform_width:.2%}"


def measure(data):
    for name in ["conda", "gametox"]:
        rows = rows_of(data, name)
        scores = np.array([one.score for one in base_model().score([row["text"] for row in rows])])
        through = scores < THRESHOLD
        abuse = np.array([row["label"] == "1" for row in rows])[through]
        for rate in (abuse.mean(), 0.01):
            yield name, f"{rate:.1%}", *replays(scores[through], abuse, rate)


if __name__ == "__main__":
    base_model().bert.prepare()
    header = ["", "Abuse let through", f"Held, of {REPLAYS}", "Width", "Width if uniform"]
    print_table(header, measure(Path(sys.argv[1])))
