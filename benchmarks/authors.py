"""What ranking authors costs: python -m benchmarks.authors DATA_FOLDER"""

import math
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import print_table, rows_of, start_a_site
from ml.authors.risk import History, rank
from ml.serving.files import base_model

AUTHORS, EDGES = 100_000, 1_000_000


def at_scale():
    """Time the ranking of a made-up network, in which a few authors have most of the ties."""
    rng = np.random.default_rng(0)
    source, target = (AUTHORS * rng.random((2, EDGES)) ** 2).astype(int)
    at = np.arange(EDGES, dtype=float)
    removed_at = np.where(rng.random(EDGES) < 0.02 * (1 + source % 3), at + 600, math.inf)
    ties = np.column_stack([source, target, at])
    start = time.perf_counter()
    rank(History(AUTHORS, source, at, rng.random(EDGES), at % 200, removed_at, ties), EDGES)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"{AUTHORS:,} authors, {EDGES:,} ties",
        f"{time.perf_counter() - start:.0f} s, {memory:,.0f} MB",
    )


def beside_scoring(data):
    from annotate.authors.ranking import rank_authors
    from annotate.authors.ties import follow_comments
    from moderation.communities.create import create_community
    from moderation.intake.incoming import Incoming
    from moderation.intake.receive import receive
    from moderation.scoring.worker import score_a_round

    def cpu(work):
        start = time.process_time()
        while work():
            pass
        return time.process_time() - start

    rng, rows = random.Random(0), rows_of(data, "wiki_context", "train")[:3000]
    sent = (
        Incoming(str(n), row["text"], author=str(rng.randrange(300)), parent=str(rng.randint(0, n)))
        for n, row in enumerate(rows)
    )
    receive(create_community("forum"), sent)
    scoring = cpu(score_a_round)
    for name, work in [("Reading ties", follow_comments), ("Ranking once", rank_authors)]:
        yield f"{name}, share of scoring's CPU", f"{cpu(work) / scoring:.1%}"


if __name__ == "__main__":
    base_model().bert.prepare()
    with tempfile.TemporaryDirectory() as scratch:
        start_a_site(scratch)
        print_table(["", ""], [at_scale(), *beside_scoring(Path(sys.argv[1]))])
