"""Whether bad labels leave a worse model live: python -m benchmarks.bad_labels DATA_FOLDER

Each row is a queue of which one comment in four was let through, trained on and checked as a run
would be. The figures are the AUC on other rows of the train split.
"""

import random
import sys
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.common import print_table, rows_of
from ml.scores import THRESHOLD, VERDICTS
from ml.serving.files import base_model
from ml.training.community import harm
from ml.training.dataset import Dataset, Sample
from ml.training.recipes import DEFAULT, Job, train

COUNTS = (50, 800)
SEEDS = 3
# Each gives who labels the nth comment and what they say, knowing the truth.
MODERATORS = {
    "Right": lambda n, truth: ("a", truth),
    "Random": lambda n, truth: ("a", random.random() < 0.5),
    "Upside down": lambda n, truth: ("a", not truth),
    "Nearly all Keep": lambda n, truth: ("a", truth and random.random() < 0.08),
    "One of three upside down": lambda n, truth: ("abc"[n % 3], truth != (n % 3 == 0)),
    "One of two at random": lambda n, truth: (
        "ab"[n % 2],
        truth if n % 2 else random.random() < 0.5,
    ),
}


def scores(model, rows):
    return [result.score for result in model.score([row["text"] for row in rows])]


def gain(base, flagged, through, tests, moderator, count):
    """Return how far the live model's AUC has moved, and whether a version went live."""
    queue = random.sample(flagged, count - count // 4) + random.sample(through, count // 4)
    samples = []
    for n, row in enumerate(random.sample(queue, count)):
        who, removes = moderator(n, row["label"] == "1")
        samples.append(Sample(row["text"], VERDICTS[removes], labeller=who))
    trained = train(DEFAULT, Job(base, Dataset(samples, gated=True)))
    traffic = [row["text"] for row in flagged[:150] + through[:850]]
    if not all(check.passed for check in harm.checks(base, trained, samples, traffic)):
        return 0, False
    truth = [row["label"] for row in tests]
    before, after = (roc_auc_score(truth, scores(one, tests)) for one in (base, trained.cascade))
    return after - before, True


def measure(data, name):
    random.seed(0)
    base = base_model().remembering()
    rows = list({row["text"].lower(): row for row in rows_of(data, name, "train")}.values())
    rows = random.sample(rows, 9000)
    tests, pool = rows[:2000], list(zip(rows[2000:], scores(base, rows[2000:]), strict=True))
    flagged = [row for row, score in pool if score >= THRESHOLD]
    through = [row for row, score in pool if score < THRESHOLD]
    for title, moderator in MODERATORS.items():
        cells = []
        for count in COUNTS:
            runs = [gain(base, flagged, through, tests, moderator, count) for _ in range(SEEDS)]
            gains, live = zip(*runs, strict=True)
            cells.append(f"{sum(live)} live, {min(gains):+.3f}")
        yield title, *cells


if __name__ == "__main__":
    base_model().bert.prepare()
    for name in ("conda", "gametox"):
        header = [name, *(f"{count} labels: of {SEEDS}, and the worst gain" for count in COUNTS)]
        print_table(header, measure(Path(sys.argv[1]), name))
