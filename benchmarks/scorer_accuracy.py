"""The shipped model beside Detoxify: python -m benchmarks.scorer_accuracy DATA_FOLDER"""

import hashlib
import json
import random
import re
import sys
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from benchmarks.common import print_table, rows_of
from benchmarks.detoxify import Detoxify
from ml.metrics.evaluation import measure
from ml.scores import THRESHOLD
from ml.serving.files import base_model
from ml.serving.highlights import highlights

SETS = ["jigsaw_test", "conda", "gametox", "hatecheck", "openai_moderation", "dynahate"]
PEER_THRESHOLD = 0.5
DISGUISES = {
    "Look-alike letters": lambda word: word.translate(str.maketrans("aceopxyi", "асеорхуі")),
    "Zero-width characters": "\u200b".join,
    "Spaced letters": " ".join,
    "Digits for letters": lambda word: word.translate(str.maketrans("oieas", "01345")),
}


def ours(texts):
    return np.array([result.score for result in base_model().score(texts)])


def peers(texts):
    """Return Detoxify's scores, cached on disk."""
    name = f"detoxify-{hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]}.npy"
    saved = user_cache_path("flagdesk", ensure_exists=True) / name
    if not saved.exists():
        np.save(saved, Detoxify().score(texts))
    return np.load(saved)


def flagged(texts):
    return [ours(texts) >= THRESHOLD, peers(texts) >= PEER_THRESHOLD]


def by_set(data):
    aucs = []
    for name in SETS:
        rows = rows_of(data, name)
        texts, toxic = [row["text"] for row in rows], np.array([r["label"] == "1" for r in rows])
        weights = [float(row.get("weight", 1)) for row in rows]
        results = base_model().score(texts)
        pair = [
            measure(toxic, [result.score for result in results], THRESHOLD, weights),
            measure(toxic, peers(texts), PEER_THRESHOLD, weights),
        ]
        cleared = np.array(["bert" not in result.stages for result in results])
        aucs.append([metrics.auc for metrics in pair])
        yield (
            name,
            *(
                " / ".join(f"{getattr(metrics, figure):.3f}" for metrics in pair)
                for figure in ("auc", "precision", "recall", "accuracy", "calibration_error")
            ),
            f"{cleared[toxic].mean():.2%}",
        )
    yield "mean", " / ".join(f"{mean:.3f}" for mean in np.mean(aucs, axis=0)), *[""] * 5


def disguised(text, disguise, rng):
    """Disguise half of the words of four letters or more, and always the longest."""
    longest = max(re.findall("[A-Za-z]+", text), key=len, default="")

    def hide(word):
        return disguise(word[0]) if word[0] == longest or rng.random() < 0.5 else word[0]

    return re.sub("[A-Za-z]{4,}", hide, text)


def by_disguise(data):
    rng = random.Random(0)
    toxic = [r["text"] for r in rows_of(data, "jigsaw_test") if r["label"] == "1"]
    texts = rng.sample([text for text in toxic if len(text) < 200], 300)
    plain = [found.mean() for found in flagged(texts)]
    for name, disguise in DISGUISES.items():
        found = flagged([disguised(text, disguise, rng) for text in texts])
        kept = (f"{f.mean() / before:.0%}" for f, before in zip(found, plain, strict=True))
        yield f"Recall kept: {name.lower()}", *kept


def identity_mentions(data):
    rows = rows_of(data, "hatecheck")
    texts = [row["text"] for row in rows if row["functionality"].startswith("ident_")]
    shares = (f"{found.mean():.1%}" for found in flagged(texts))
    return f"Harmless mentions of an identity flagged ({len(texts)})", *shares


def span_f1(data):
    """Return the mean F1 of marked characters per comment, as in SemEval-2021 task 5."""
    scores = []
    for row in rows_of(data, "civil_spans"):
        gold, found = (
            {offset for start, end in spans for offset in range(start, end)}
            for spans in (json.loads(row["spans"]), highlights(base_model(), row["text"]))
        )
        scores.append(2 * len(gold & found) / (len(gold) + len(found)) if gold | found else 1)
    return "Marked words against civil_spans, F1", f"{np.mean(scores):.2f}", "marks none"


if __name__ == "__main__":
    data = Path(sys.argv[1])
    base_model().bert.prepare()
    figures = ["AUC", "Precision", "Recall", "Accuracy", "Calibration error"]
    print_table(["Flagdesk / Detoxify", *figures, "Toxic cleared"], by_set(data))
    checks = [*by_disguise(data), identity_mentions(data), span_f1(data)]
    print_table(["", "Flagdesk", "Detoxify"], checks)
