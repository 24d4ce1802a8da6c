"""Time and memory of the `train` command: python -m benchmarks.training_cost DATA_FOLDER"""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.common import print_table, rows_of, time_and_memory, write_csv
from tests.running import FLAGDESK, Site


def measure(data):
    rows = [
        {"text": row["text"], "label": row["label"]}
        for name in ("jigsaw", "measuring_hate", "wiki_context", "stormfront")
        for row in rows_of(data, name, "train")
    ]
    for count in (5000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            site = Site(Path(folder))
            file = write_csv(site.folder / "labels.csv", random.Random(0).sample(rows, count))
            site.run("add_community", "forum")
            site.run("ingest", file, "--community", "forum", "--label-column", "label")
            seconds, memory = time_and_memory(
                [*FLAGDESK, "train", "--community", "forum"], site.environment
            )
            yield f"{count:,}", f"{seconds:.0f}", f"{memory:,.0f}"


if __name__ == "__main__":
    print_table(["Labels", "Seconds", "Peak MB"], measure(Path(sys.argv[1])))
