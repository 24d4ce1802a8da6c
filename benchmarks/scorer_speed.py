"""The `score` command beside Detoxify: python -m benchmarks.scorer_speed DATA_FOLDER"""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import print_table, rows_of, time_and_memory, write_csv
from ml.serving.files import base_model
from tests.running import FLAGDESK

COMMANDS = [[*FLAGDESK, "score"], [sys.executable, "-m", "benchmarks.detoxify"]]
PEER_READS_ONE_IN = 4


def workloads(data, comments=2000):
    rng = random.Random(0)
    jigsaw = rows_of(data, "jigsaw_test")
    clean, toxic = ([row for row in jigsaw if row["label"] == label] for label in "01")
    natural = clean + rng.sample(toxic, round(len(toxic) / float(clean[0]["weight"])))
    rng.shuffle(natural)
    posts = [row for row in rows_of(data, "openai_moderation") if len(row["text"]) > 1000]
    found = {
        "Wikipedia comments": natural[:comments],
        "Game chat": rows_of(data, "gametox"),
        "Long posts": posts[:80],
    }
    return {name: [row["text"] for row in rows] for name, rows in found.items()}


def run(command, texts, folder):
    file = write_csv(folder / "texts.csv", [{"text": text} for text in texts])
    return time_and_memory([*command, file], os.environ | {"FLAGDESK_DATA": folder})


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def lower(name, ours, peers):
    return name, f"{ours:,.1f}", f"{peers:,.1f}", f"{peers / ours:.1f}x"


def higher(name, ours, peers):
    return name, f"{ours:,.0f}", f"{peers:,.1f}", f"{ours / peers:.0f}x"


def measure(texts, folder):
    starts = [min(run(line, ["hello"], folder)[0] for _ in range(3)) for line in COMMANDS]
    yield lower("Warm start, s", *starts)
    rates = {}
    for name, sample in texts.items():
        part = sample[::PEER_READS_ONE_IN]
        (ours, our_memory), (peers, peers_memory) = map(
            run, COMMANDS, (sample, part), [folder] * 2, strict=True
        )
        # By characters, which is what the peer's time goes by.
        peers = starts[1] + (peers - starts[1]) * len("".join(sample)) / len("".join(part))
        times, memory = (ours, peers), (our_memory, peers_memory)
        rates[name] = [len(sample) / (t - start) for t, start in zip(times, starts, strict=True)]
        yield higher(f"{name} ({len(sample):,}) a second", *rates[name])
        yield higher("… counting the start", *(len(sample) / t for t in times))
        yield lower("… peak memory, MB", *memory)

    # Loaded last, as a child's peak memory starts from its parent's.
    from benchmarks.detoxify import Detoxify

    name, sample = next(iter(texts.items()))
    ours, peer = base_model(), Detoxify()
    waits = [
        1000 * statistics.median(seconds(model.score, [text]) for text in sample[:50])
        for model in (ours, peer)
    ]
    yield lower("One comment, median ms", *waits)
    every_passage = len(sample) / seconds(ours.score, sample, thorough=True)
    yield higher(f"{name} a second, BERT on every one", every_passage, rates[name][1])


if __name__ == "__main__":
    base_model().bert.prepare()
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(workloads(Path(sys.argv[1])), Path(scratch))
        print_table(["", "Flagdesk", "Detoxify", "Better by"], rows)
