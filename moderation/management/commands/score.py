import csv
from itertools import islice
from typing import Any

from ml.scores import ABUSE, CATEGORIES, VERDICTS
from moderation.files.contexts import Contexts
from moderation.management.base import find_community
from moderation.management.files import ScoringCommand, text_of
from moderation.policy.gather import policy_of
from moderation.policy.outcome import opens_a_case
from moderation.record.text import for_spreadsheet

_ROWS_AT_ONCE = 4096


class Command(ScoringCommand):
    help = "Print a score for each row of a file, as CSV in the file's order."

    def handle(self, **options: Any) -> None:
        rows = self.read(options, lambda row: row | {"text": text_of(row)})
        # Read before the model is prepared, so that a wrong file fails at once.
        batch = list(islice(rows, _ROWS_AT_ONCE))
        cascade, threshold = self.model(options)
        named = cascade.last is not None and cascade.last.classes != VERDICTS
        contexts = Contexts(records=bool(cascade.last and cascade.last.reads_records))
        policy = policy_of(find_community(options["community"])) if options["community"] else None
        rules = [f"rule:{key}" for key in cascade.rules.keys] if cascade.rules else []
        others = CATEGORIES[len(ABUSE) :]
        output = csv.writer(self.stdout, lineterminator="\n")
        output.writerow(
            ["id", "score", "flagged", *ABUSE, "checked", *["class"] * named, *others, *rules]
        )
        while batch:
            results = cascade.score([row["text"] for row in batch], list(map(contexts.of, batch)))
            output.writerows(
                [
                    for_spreadsheet(str(row.get("id", row["#"]))),
                    r.score,
                    int(
                        opens_a_case(row["text"], r, policy) if policy else r.is_flagged(threshold)
                    ),
                    *map(r.categories.get, ABUSE),
                    int(r.checked),
                    *([for_spreadsheet(r.likeliest_class)] if named else []),
                    *map(r.categories.get, others),
                    *r.rules.values(),
                ]
                for row, r in zip(batch, results, strict=True)
            )
            batch = list(islice(rows, _ROWS_AT_ONCE))
