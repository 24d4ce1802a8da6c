import json
import math
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import asdict
from typing import Any, NamedTuple

from django.core.management import CommandError

from ml.bert import BertUnavailable
from ml.evaluation import Metrics, measure
from ml.tables import Row, parse_label
from moderation.management.files import ScoringCommand, text_of
from moderation.text import storable


class Labelled(NamedTuple):
    text: str
    label: bool
    weight: float
    group: str


class Command(ScoringCommand):
    help = "Measure a model on a file of labelled texts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        column: dict[str, Any] = {"type": str.lower, "metavar": "C"}
        parser.add_argument("--label-column", default="label", **column)
        parser.add_argument("--weight-column", help="how many rows each one stands for", **column)
        parser.add_argument("--by", help="also measure for each value of this column", **column)
        parser.add_argument("--json", dest="as_json", action="store_true", help="for programs")

    def handle(
        self, label_column: str, weight_column: str | None, by: str | None, **options: Any
    ) -> None:
        def parse(row: Row) -> Labelled:
            if (label := parse_label(row.get(label_column))) is None:
                raise ValueError("it has no label")
            weight = float(str(row.get(weight_column))) if weight_column else 1
            if not 0 < weight < math.inf:
                raise ValueError("its weight must be above 0")
            return Labelled(text_of(row), label, weight, storable(str(row.get(by or "", ""))))

        rows = list(self.read(options, parse, label_column, weight_column, by))
        if not rows:
            raise CommandError("The file holds no labelled rows.")
        cascade, threshold = self.model(options)
        scores = [result.score for result in cascade.score([row.text for row in rows])]

        def measured(chosen: list[int]) -> Metrics:
            _, labels, weights, _ = zip(*(rows[i] for i in chosen), strict=True)
            return measure(labels, [scores[i] for i in chosen], threshold, weights)

        members = defaultdict(list)
        for i, row in enumerate(rows if by else []):
            members[row.group].append(i)
        groups = {group: measured(members[group]) for group in sorted(members)}
        whole = measured(list(range(len(rows))))
        if options["as_json"]:
            by_group = {group: asdict(metrics) for group, metrics in groups.items()}
            self.stdout.write(json.dumps({**asdict(whole), "threshold": threshold, "by": by_group}))
        else:
            self.stdout.write(_table([("all", whole), *((repr(g), m) for g, m in groups.items())]))
            self.stdout.write(f"Precision, recall and accuracy are at a score of {threshold}.")

    def without_bert(self, error: BertUnavailable) -> None:
        raise error


def _table(rows: list[tuple[str, Metrics]]) -> str:
    def cell(value: float | None) -> str:
        return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"

    lines = [["", *(name.replace("_", " ") for name in asdict(rows[0][1]))]]
    lines += [[name, *map(cell, asdict(metrics).values())] for name, metrics in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)
