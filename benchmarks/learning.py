"""How much a community's model gains from its labels: python -m benchmarks.learning DATA_FOLDER"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

from matplotlib import pyplot
from sklearn.metrics import roc_auc_score

from benchmarks.common import print_table, rows_of, start_a_site
from ml.serving.files import base_model

SETS = ["conda", "gametox", "stormfront"]
WAYS = {
    "Working the queue": ("work_the_queue", [200, 500, 1000]),
    "Random sample": ("label_at_random", [200, 500, 1000, 2000]),
    "Teach the model": ("teach_the_model", [200, 500, 1000]),
}
PLOT = Path(__file__).parent.parent / "docs" / "learning.svg"


def auc(model, dev):
    scores = [result.score for result in model.score([row["text"] for row in dev])]
    return roc_auc_score([row["label"] == "1" for row in dev], scores)


def replay(data, name, steps):
    """Return the live model's AUC after each step, and the candidate's if it was turned down.

    Each step is a way to judge, a total to reach, and the share of labels that are flipped.
    """
    from benchmarks.replay import Replay

    community, dev = Replay(rows_of(data, name, "train"), seed=0), rows_of(data, name)
    found = [(0, auc(base_model(), dev), None)]
    for way, until, community.flips in steps:
        getattr(community, way)(until)
        candidate, went_live = community.train()
        reached = candidate and auc(candidate, dev)
        judged = community.judged
        found.append((judged, reached, None) if went_live else (judged, found[-1][1], reached))
    return found


def cells(found):
    for judged, live, declined in found:
        yield f"{judged:,}: {live:.3f}" + (f" ({declined:.3f})" if declined else "")


def plot(curves):
    figure, panels = pyplot.subplots(1, len(SETS), figsize=(10, 3.2), layout="constrained")
    for (name, title), curve in curves.items():
        judged, live, _ = zip(*curve.result(), strict=True)
        panels[SETS.index(name)].plot(judged, live, marker="o", label=title)
        panels[SETS.index(name)].set(title=name, xlabel="Comments judged")
    panels[0].set(ylabel="AUC of the live model")
    panels[0].legend()
    figure.savefig(PLOT)


def main(data, pool):
    curves = {
        (name, title): pool.submit(replay, data, name, [(way, until, 0) for until in totals])
        for name, (title, (way, totals)) in product(SETS, WAYS.items())
    }
    careless = [("label_at_random", 500, 0), ("label_at_random", 1500, 0.3)]
    flipped = {
        (n, "The last 1,000 flipped 30%"): pool.submit(replay, data, n, careless) for n in SETS[:2]
    }
    rows = ((*key, " · ".join(cells(run.result()))) for key, run in (curves | flipped).items())
    print_table(["", "Labels from", "Judged: live AUC (a candidate that was turned down)"], rows)
    plot(curves)


if __name__ == "__main__":
    base_model().bert.prepare()
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(initializer=start_a_site, initargs=[scratch]) as pool,
    ):
        main(Path(sys.argv[1]), pool)
