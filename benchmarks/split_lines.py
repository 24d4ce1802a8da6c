"""Chat messages sent a line at a time: python -m benchmarks.split_lines DATA_FOLDER"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common import print_table, rows_of, start_a_site
from ml.serving.files import base_model


def measure(messages):
    from moderation.communities.create import create_community
    from moderation.intake.incoming import Incoming
    from moderation.intake.receive import receive
    from moderation.scoring.worker import score_a_round

    # Lines with no author are never joined.
    for name, author in [("alone", None), ("together", "player")]:
        community = create_community(name)
        lines = (
            Incoming(f"{row['id']}/{number}", line, author=author, thread=row["id"])
            for row in messages
            for number, line in enumerate(row["text"].splitlines())
        )
        receive(community, lines)
        while score_a_round():
            pass
        cases = Counter(community.cases.values_list("comment__thread", flat=True))
        toxic, harmless = ([cases[r["id"]] for r in messages if r["label"] == v] for v in "10")
        yield (
            f"Lines scored {name}",
            *(f"{sum(map(bool, counts))} of {len(counts)}" for counts in (toxic, harmless)),
            sum(count > 1 for count in cases.values()),
        )


if __name__ == "__main__":
    base_model().bert.prepare()
    messages = [row for row in rows_of(Path(sys.argv[1]), "conda") if "\n" in row["text"]]
    with tempfile.TemporaryDirectory() as scratch:
        start_a_site(scratch)
        header = ["", "Toxic with a case", "Harmless with a case", "With several cases"]
        print_table(header, measure(messages))
