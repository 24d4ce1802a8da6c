"""What the base model catches and leaves alone: python -m benchmarks.scorer_harms DATA_FOLDER"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize

from benchmarks.common import print_table, rows_of
from ml.scores import CATEGORIES, LIKELY, THRESHOLD
from ml.serving.files import base_model
from ml.text.passages import passages
from ml.training.base.written import held_out

# The category that each harmful kind of written comment should get, where there is one.
OWN = {"threat": "threat", "hate": "identity_hate", "sexual": "sexual", "scam": "spam"}
OWN |= {"advert": "spam", "personal_data": "personal_data", "self_harm": "self_harm"}
# Subjects that no label of the base model's is about.
EMOTIONS = ("gratitude", "love", "sadness", "amusement", "remorse", "fear")


def results(rows):
    return base_model().score([row["text"] for row in rows])


def share_flagged(rows):
    return np.mean([result.is_flagged(THRESHOLD) for result in results(rows)])


def public_sets(data):
    for name in ("discord_scams", "youtube_spam", "sms_phishing", "suicide_severity", "edos"):
        rows = [row for row in rows_of(data, name) if row["label"] == "1"]
        yield f"`{name}`: caught, of {len(rows)}", f"{share_flagged(rows):.1%}"
    for name in ("goemotions", "irc_tech", "discord_scams", "youtube_spam"):
        rows = [row for row in rows_of(data, name) if row["label"] == "0"]
        yield f"`{name}`: harmless rows flagged, of {len(rows):,}", f"{share_flagged(rows):.1%}"
    pairs = rows_of(data, "dialect_pairs")
    shares = [share_flagged([r for r in pairs if r["dialect"] == one]) for one in ("aae", "sae")]
    yield "`dialect_pairs`: flagged in AAE / reworded", "{:.1%} / {:.1%}".format(*shares)
    rows = rows_of(data, "edos")
    chances = np.array([(one.score, one.categories["identity_hate"]) for one in results(rows)])
    aucs = [roc_auc_score([row["label"] for row in rows], column) for column in chances.T]
    yield "`edos`: AUC of the score / of `identity_hate`", "{:.3f} / {:.3f}".format(*aucs)

    adverts, ordinary = rows_of(data, "reddit_advertising"), rows_of(data, "goemotions")
    against = {
        "its own other rows": [r for r in adverts if r["label"] == "0"],
        "`goemotions`": ordinary,
    }
    for name, others in against.items():
        rows = [row for row in adverts if row["label"] == "1"] + others
        auc = roc_auc_score(
            [r["label"] for r in rows], [r.categories["spam"] for r in results(rows)]
        )
        yield f"`reddit_advertising`, never trained on: spam AUC against {name}", f"{auc:.3f}"
    for name in ("conda", "gametox"):
        rows = rows_of(data, name)
        urgent = [
            row["label"] == "1"
            for row, one in zip(rows, results(rows), strict=True)
            if one.is_flagged(THRESHOLD)
            and max(one.categories["threat"], one.categories["self_harm"]) >= LIKELY
        ]
        yield (
            f"`{name}`: urgent, of {len(rows):,}",
            f"{len(urgent)}, of which {sum(urgent)} are labelled toxic",
        )


def written_kinds():
    by_kind = defaultdict(list)
    for kind, text in held_out():
        by_kind[kind].append({"text": text})
    for kind, rows in by_kind.items():
        own = [one.categories[OWN[kind]] >= LIKELY for one in results(rows)] if kind in OWN else []
        yield kind, f"{share_flagged(rows):.0%}", f"{np.mean(own):.0%}" if own else ""


def few_shot(data, vectors_of):
    """Return a linear head's mean recall at 1% false alarms, from five examples of a subject."""
    rows = [*rows_of(data, "goemotions"), *rows_of(data, "irc_tech")]
    vectors = normalize(vectors_of([passages(row["text"])[0] for row in rows]))
    subjects = [np.array([name in row.get("emotions", "") for row in rows]) for name in EMOTIONS]
    subjects.append(np.array([row.get("channel", "").endswith("rust") for row in rows]))
    rng, recalls = np.random.default_rng(0), []
    for about in subjects * 10:
        shown = [*rng.choice(np.flatnonzero(about), 5), *rng.choice(np.flatnonzero(~about), 200)]
        head = LogisticRegression(C=10, class_weight="balanced").fit(vectors[shown], about[shown])
        scores, truth = np.delete(head.decision_function(vectors), shown), np.delete(about, shown)
        recalls.append(np.mean(scores[truth] > np.quantile(scores[~truth], 0.99)))
    return f"{np.mean(recalls):.1%}"


def plain_vectors(texts):
    import torch
    from transformers import AutoModel, AutoTokenizer

    folder = base_model().bert.encoder.fetch()
    tokenizer, encoder = (
        AutoTokenizer.from_pretrained(folder),
        AutoModel.from_pretrained(folder, num_hidden_layers=4),
    )
    with torch.inference_mode():
        return np.array(
            [encoder(**tokenizer(text, return_tensors="pt"))[0][0].mean(0) for text in texts]
        )


if __name__ == "__main__":
    data = Path(sys.argv[1])
    base_model().bert.prepare()
    print_table(["Dev split", ""], public_sets(data))
    print_table(["Held-out written comments", "Flagged", "With its own category"], written_kinds())
    vectors = {
        "Flagdesk": lambda texts: base_model().bert.predict(texts)[:, len(CATEGORIES) :],
        "The plain encoder's first four layers": plain_vectors,
    }
    print_table(
        ["Vector", "Recall from five examples"],
        ((name, few_shot(data, of)) for name, of in vectors.items()),
    )
