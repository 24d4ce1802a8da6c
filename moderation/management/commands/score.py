import csv
from itertools import islice
from typing import Any

from ml.scores import CATEGORIES, VERDICTS
from moderation.management.files import ScoringCommand, context_of, text_of
from moderation.text import for_spreadsheet

_ROWS_AT_ONCE = 4096


class Command(ScoringCommand):
    help = "Print a score for each row of a file, as CSV in the file's order."

    def handle(self, **options: Any) -> None:
        rows = self.read(
            options, lambda row: (row.get("id", row["#"]), text_of(row), context_of(row))
        )
        # Read before the model is prepared, so that a wrong file fails at once.
        batch = list(islice(rows, _ROWS_AT_ONCE))
        cascade, threshold = self.model(options)
        named = cascade.classifier is not None and cascade.classifier.classes != VERDICTS
        output = csv.writer(self.stdout, lineterminator="\n")
        output.writerow(["id", "score", "flagged", *CATEGORIES, "checked", *["class"] * named])
        while batch:
            ids, texts, contexts = zip(*batch, strict=True)
            output.writerows(
                [
                    for_spreadsheet(str(id)),
                    r.score,
                    int(r.score >= threshold),
                    *r.categories.values(),
                    int(r.checked),
                    *([for_spreadsheet(r.likeliest_class)] if named else []),
                ]
                for id, r in zip(ids, cascade.score(texts, contexts), strict=True)
            )
            batch = list(islice(rows, _ROWS_AT_ONCE))
