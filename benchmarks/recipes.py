"""The recipes, through the commands: python -m benchmarks.recipes DATA_FOLDER [PART…]"""

import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import print_table, rows_of, time_and_memory, write_csv
from ml.training.recipes import ENCODERS, RECIPES
from tests.running import FLAGDESK, Site

TEST_ROWS = 4600


def two_to_one(rows, count):
    """Sample two clean rows for each toxic one, in random order."""
    rng = random.Random(0)
    toxic, clean = ([row for row in rows if row["label"] == label] for label in "10")
    chosen = rng.sample(toxic, count // 3) + rng.sample(clean, count - count // 3)
    return rng.sample(chosen, count)


class Bench:
    def __init__(self, data, folder):
        self.data, self.site, self.model = data, Site(folder), folder / "model"

    def timed(self, *arguments):
        return time_and_memory([*FLAGDESK, *map(str, arguments)], self.site.environment)

    def train(self, rows, recipe, *options):
        file = write_csv(self.site.folder / "train.csv", rows)
        return self.timed(
            "train", "--recipe", recipe, "--data", file, "--out", self.model, *options
        )

    def quality(self, rows, model=None):
        file = write_csv(self.site.folder / "test.csv", rows)
        found = self.site.run("evaluate", file, "--model", model or self.model, "--json")
        metrics = json.loads(found[0])
        return [f"{metrics[name]:.3f}" for name in ("auc", "accuracy", "f1", "macro_f1")]

    def cost(self, rows):
        file = write_csv(self.site.folder / "test.csv", rows)
        seconds, memory = self.timed("score", file, "--model", self.model)
        return f"{len(rows) / seconds:,.0f}", f"{memory:,.0f}"


def table(bench):
    training = two_to_one(rows_of(bench.data, "jigsaw", "train"), 6000)
    test = two_to_one(rows_of(bench.data, "jigsaw_test"), 2100)
    # Jigsaw has no authors.
    for recipe in (name for name in RECIPES if name != "social-bert"):
        seconds, _ = bench.train(training, recipe)
        yield recipe, *bench.quality(test), f"{seconds:.0f}", *bench.cost(test[:1000])


def two_convolutions(bench):
    rows = two_to_one(rows_of(bench.data, "jigsaw", "train"), 35_700)
    seconds, _ = bench.train(rows[TEST_ROWS:], "bert-2cnn")
    yield (
        "bert-2cnn",
        *bench.quality(rows[:TEST_ROWS]),
        f"{seconds:.0f}",
        *bench.cost(rows[:TEST_ROWS]),
    )


def spanish(bench):
    training = rows_of(bench.data, "hateval_es", "train")
    seconds, _ = bench.train(training, "bert", "--encoder", ENCODERS[1], "--passes", 3)
    for name in ("hateval_es", "hatecheck_es"):
        rows = rows_of(bench.data, name)
        for base in ("english", "multilingual"):
            yield f"{name}, {base} base", *bench.quality(rows, base), "", "", ""
        yield f"{name}, bert", *bench.quality(rows), f"{seconds:.0f}", *bench.cost(rows[:1000])


def scratch_export(bench):
    """Compare the scratch network's size and speed in torch and in ONNX."""
    # It is left untrained, as neither depends on training.
    import torch

    from ml.compiling.export import export
    from ml.serving.runtime import session
    from ml.training.recipes import bert, scratch
    from ml.training.recipes.neural import EncoderWithHead

    network = EncoderWithHead(scratch.new_encoder(8000, 64), bert.head(256, 2))
    folder = bench.site.folder
    export(network, folder, small_embeddings=True)
    torch.save(network.state_dict(), folder / "torch.pt")
    served, ids = session(folder / "int8.onnx"), torch.arange(10, 22)[None]

    def median_ms(work):
        times = []
        for _ in range(300):
            start = time.perf_counter()
            work()
            times.append(1000 * (time.perf_counter() - start))
        return statistics.median(times)

    with torch.inference_mode():
        slow = median_ms(lambda: network(ids))
    fast = median_ms(lambda: served.run(None, {"ids": ids.numpy()}))
    large, small = ((folder / name).stat().st_size / 1e6 for name in ("torch.pt", "int8.onnx"))
    yield "MB", f"{large:.1f}", f"{small:.1f}", f"{1 - small / large:.0%} smaller"
    yield "12 tokens, ms", f"{slow:.2f}", f"{fast:.2f}", f"{slow / fast:.1f}x faster"


FIGURES = ["", "AUC", "Accuracy", "F1", "Macro F1", "Training, s", "Scored a second", "Peak MB"]
PARTS = {
    "table": (FIGURES, table),
    "2cnn": (FIGURES, two_convolutions),
    "spanish": (FIGURES, spanish),
    "export": (["", "torch", "ONNX", ""], scratch_export),
}

if __name__ == "__main__":
    for header, part in map(PARTS.__getitem__, sys.argv[2:] or PARTS):
        with tempfile.TemporaryDirectory() as folder:
            print_table(header, part(Bench(Path(sys.argv[1]), Path(folder))))
