"""Ways to cluster, and what labelling them teaches: python -m benchmarks.explore DATA_FOLDER"""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.common import print_table, rows_of, start_a_site, time_and_memory, write_csv
from benchmarks.learning import auc
from ml.explore.findings import METHODS
from ml.explore.summary import explore
from ml.serving.files import base_model
from tests.running import FLAGDESK, Site

CLASSES = {"conda": "intent", "gametox": "class"}
GAME_TALK = "go kill him mid"
JUDGED = 30


def messages(data, name):
    """Return 10,000 shuffled rows, after the 8,000 that the default method was tuned on."""
    rows = rows_of(data, name, "train")
    random.Random(0).shuffle(rows)
    return rows[8000:18_000]


def quality(data):
    for name, column in CLASSES.items():
        rows = messages(data, name)
        toxic = np.array([row["label"] == "1" for row in rows] + [False])
        texts = [row["text"] for row in rows] + [GAME_TALK]
        for method in METHODS:
            clusters = explore(base_model(), texts, method).clusters
            # What a method leaves out counts as one more cluster.
            rank = np.full(len(toxic), len(clusters))
            for number, cluster in enumerate(clusters):
                rank[cluster.members] = number
            agreement = adjusted_mutual_info_score([row[column] for row in rows], rank[:-1])
            top = f"{toxic[rank < 10].mean():.0%}"
            yield name, method, f"{agreement:.3f}", top, f"{rank[-1] + 1} of {len(clusters)}"


def teaching(data):
    from annotate.explore.labels import SAMPLE, label_cluster, texts_of
    from annotate.explore.runs import ask_to_explore, explore_waiting
    from annotate.models import Cluster
    from annotate.training.runs import train_here
    from benchmarks.replay import Replay
    from moderation.intake.receive import receive
    from moderation.models import Origin, Revision, ScoringJob

    for name in CLASSES:
        by_cluster, by_one = (Replay(messages(data, name), seed=0) for _ in range(2))
        receive(by_cluster.community, by_cluster.stream, Origin.HISTORY)
        ScoringJob.objects.all().delete()
        ask_to_explore(by_cluster.community, "meaning")
        explore_waiting()
        left = Cluster.objects.filter(exploration__community=by_cluster.community, verdict=None)
        for _ in range(JUDGED):
            cluster = max(left.all(), key=lambda one: (not one.is_catch_all, one.rank))
            shown = Revision.objects.filter(pk__in=[id for id, _ in texts_of(cluster)[:SAMPLE]])
            said = {one.pk: by_cluster.truth[one.comment.external_id] for one in shown}
            by_cluster.judged += len(said)
            verdict = 2 * sum(said.values()) > len(said)
            ticked = {id for id, value in said.items() if value == verdict}
            label_cluster(by_cluster.member, cluster, verdict, set(said), ticked)
            explore_waiting()
        by_one.import_decisions(by_cluster.judged)
        train_here(by_cluster.community, "default")
        models = (base_model(), by_cluster.live_model(), by_one.live_model())
        yield (
            name,
            by_cluster.judged,
            *(f"{auc(model, rows_of(data, name)):.3f}" for model in models),
        )


def cost(data, folder):
    """Yield the command's time and memory on resampled chat, one line in ten made new."""
    rng = random.Random(0)
    lines = [row["text"] for name in CLASSES for row in rows_of(data, name, "train")]
    for count in (100_000, 1_000_000):
        texts = [" ".join(rng.choices(lines, k=1 + (n % 10 == 0))) for n in range(count)]
        file = write_csv(folder / "chat.csv", [{"text": text} for text in texts])
        line = [*FLAGDESK, "explore", file, "--out", folder / "report.html"]
        seconds, memory = time_and_memory(line, Site(folder).environment)
        yield f"{count:,}", f"{len(set(texts)):,}", f"{seconds:.0f}", f"{memory:,.0f}"


if __name__ == "__main__":
    data, parts = Path(sys.argv[1]), sys.argv[2:] or ["cost", "quality"]
    with tempfile.TemporaryDirectory() as scratch:
        if "cost" in parts:
            print_table(["Messages", "Distinct", "Seconds", "Peak MB"], cost(data, Path(scratch)))
        if "quality" in parts:
            print_table(["", "Method", "AMI", "Top ten: toxic", "Rank of game talk"], quality(data))
            start_a_site(scratch)
            header = ["AUC", "Comments read", "Base", f"{JUDGED} clusters", "As many, one by one"]
            print_table(header, teaching(data))
