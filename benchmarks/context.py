"""Text alone beside text with context: python -m benchmarks.context DATA_FOLDER"""

import math
import random
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.common import print_table
from ml.authors import risk
from ml.authors.record import REVIEW_SECONDS, Memory, Post
from ml.scores import VERDICTS, Context
from ml.serving.files import base_model
from ml.training.community.context_head import fit_context_head
from ml.training.dataset import Dataset, Sample
from ml.training.recipes import Job, Options, train
from moderation.files.tables import read_rows

THREADS = {"conda": "match", "stormfront": "post", "fox_news": "thread"}
SEEDS = range(5)
TRAINING_ROWS = 3000


def in_order(data, name):
    """Return a set's rows in time order: match after match, or else a minute apart."""
    rows, matches = [row for _, row in read_rows(data / f"{name}.csv.gz")], {}
    for number, row in enumerate(rows):
        row["thread"], row["removed"] = row[THREADS[name]], row["label"] == "1"
        start = 10_000 * matches.setdefault(row["thread"], len(matches))
        row["at"] = start + float(row["time"]) if name == "conda" else 60 * number
    return sorted(rows, key=lambda row: row["at"])


def describe(rows):
    """Give each row its context. Only a train row's label ever becomes known."""
    memory = Memory()
    for row in rows:
        judged_at = row["at"] + REVIEW_SECONDS if row["split"] == "train" else math.inf
        post = Post(row["text"], row["at"], row["author"], judged_at, row["removed"])
        row["context"] = memory.describe_next(post, row["thread"], Context())


def scores_by_recipe(training, dev, seed):
    samples = [Sample(row["text"], VERDICTS[row["removed"]], row["context"]) for row in training]
    job = Job(base_model(), Dataset(samples), Options(passes=2, seed=seed))
    texts, contexts = [row["text"] for row in dev], [row["context"] for row in dev]
    default = train("default", job)
    plain = default.cascade.score(texts)
    revised = fit_context_head(samples, default.out_of_fold).revise(plain, texts, contexts)
    neural = [train(recipe, job).cascade.last for recipe in ("bert", "social-bert")]
    return {
        "default": [[result.score for result in results] for results in (plain, revised)],
        "bert, social-bert": [one.score_of(one.predict_proba(texts, contexts)) for one in neural],
    }


def interval(values):
    half = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{np.mean(values):+.3f} ± {half:.3f}"


def comments(name, rows):
    describe(rows)
    pool, dev = ([row for row in rows if row["split"] == split] for split in ("train", "dev"))
    count = min(TRAINING_ROWS, int(0.9 * len(pool)))
    runs = [scores_by_recipe(random.Random(seed).sample(pool, count), dev, seed) for seed in SEEDS]
    truth = np.array([row["removed"] for row in dev])
    known = np.array([row["context"].numbers["comments"] > 0 for row in dev])
    for recipe in runs[0]:
        for who, chosen in [("known", known), ("unseen", ~known)]:
            alone, both = np.transpose(
                [
                    [
                        f1_score(truth[chosen], np.array(s)[chosen] >= 0.5, average="macro")
                        for s in run[recipe]
                    ]
                    for run in runs
                ]
            )
            figures = f"{alone.mean():.3f}", f"{both.mean():.3f}", interval(both - alone)
            yield name, recipe, f"{who} ({chosen.sum():,})", *figures


def authors(name, rows):
    """Compare the forest's AUC with the past removal rate's. A line replies to the one before."""
    ids, author = np.unique([row["author"] for row in rows], return_inverse=True)
    at = np.array([row["at"] for row in rows], float)
    replies = [
        (author[b], author[a], at[b])
        for a, b in pairwise(range(len(rows)))
        if rows[a]["thread"] == rows[b]["thread"]
    ]
    history = risk.History(
        len(ids),
        author,
        at,
        np.array([result.score for result in base_model().score([row["text"] for row in rows])]),
        np.array([len(row["text"]) for row in rows]),
        np.where([row["removed"] for row in rows], at + REVIEW_SECONDS, math.inf),
        np.array(replies),
    )
    cut = at[int(0.7 * len(at))]
    both, offends = risk.later_removals(history, cut)
    if len(both) < 100:
        return name, f"{offends.sum()} of {len(both)}", "too few", "", ""
    past = risk.features_at(history, cut)
    baseline = roc_auc_score(offends, past["removal rate"][both])
    forests = (
        risk.new_forest(seed).fit(risk.feature_matrix(past)[both], offends) for seed in SEEDS
    )
    aucs = np.array([roc_auc_score(offends, one.oob_decision_function_[:, 1]) for one in forests])
    return (
        name,
        f"{offends.sum()} of {len(both)}",
        f"{baseline:.3f}",
        f"{aucs.mean():.3f}",
        interval(aucs - baseline),
    )


if __name__ == "__main__":
    base_model().bert.prepare()
    sets = {name: in_order(Path(sys.argv[1]), name) for name in THREADS}
    header = ["AUC", "Authors who offend later", "Past removal rate", "Forest", "Gain"]
    print_table(header, (authors(*pair) for pair in sets.items()))
    header = ["Macro F1", "Recipes", "Authors", "Text alone", "With context", "Gain"]
    print_table(header, (row for pair in sets.items() for row in comments(*pair)))
