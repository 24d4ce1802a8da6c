"""The tiered recipe beside flat classifiers: python -m benchmarks.tiered DATA_FOLDER"""

import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_curve

from benchmarks.common import print_table, rows_of
from ml.scores import Context
from ml.training.dataset import Dataset, Sample
from ml.training.recipes import Job, Options, tiered

# Each set's column of classes, and the rare one.
SETS = {"davidson": ("class", "hate"), "conda": ("intent", "I")}
CHAINS = {
    "Tiers of gradient boosting": {},
    **{
        f"Flat {name.replace('_', ' ')}": {"tier": [{"estimator": name}]}
        for name in ("gradient_boosting", "random_forest", "naive_bayes", "logistic_regression")
    },
}
RECALLS = (0.25, 0.5, 0.75)


def compare(training, test, column, rare):
    samples = [Sample(row["text"], row[column]) for row in training]
    data = Dataset(samples, tuple(sorted({sample.label for sample in samples})), (rare,))
    texts, truth = [row["text"] for row in test], np.array([r[column] == rare for r in test])
    for name, chain in CHAINS.items():
        classifier = tiered.train(Job(None, data, Options(tiers=chain)))
        scores = classifier.score_of(classifier.predict_proba(texts, [Context()] * len(texts)))
        precision, recall, _ = precision_recall_curve(truth, scores)
        yield name, *(f"{precision[recall >= least].max():.2f}" for least in RECALLS)
    yield "Guessing by class share", *[f"{truth.mean():.2f}"] * len(RECALLS)


if __name__ == "__main__":
    for name, (column, rare) in SETS.items():
        training, test = (rows_of(Path(sys.argv[1]), name, split) for split in ("train", "dev"))
        header = [f"{name}: precision at recall", *map(str, RECALLS)]
        print_table(header, compare(training, test, column, rare))
