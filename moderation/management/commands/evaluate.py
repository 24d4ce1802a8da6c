import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from django.core.management import CommandError

from ml.metrics.evaluation import Metrics, measure
from ml.serving.bert import BertUnavailable
from moderation.files.cells import number, parse_label
from moderation.files.contexts import Contexts
from moderation.files.tables import Row, column_name
from moderation.management.files import ScoringCommand, text_of
from moderation.record.text import storable


class Labelled(NamedTuple):
    text: str
    label: bool
    weight: float
    group: str
    row: Row


class Command(ScoringCommand):
    help = "Measure a model on a file of labelled texts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        column: dict[str, Any] = {"type": column_name, "metavar": "C"}
        self.add_label_arguments(parser, default="label")
        parser.add_argument("--class-column", help="measure each of a model's classes", **column)
        parser.add_argument("--weight-column", help="how many rows each one stands for", **column)
        parser.add_argument("--by", help="also measure for each value of this column", **column)
        parser.add_argument("--json", dest="as_json", action="store_true", help="for programs")

    def handle(
        self, label_column: str, weight_column: str | None, by: str | None, **options: Any
    ) -> None:
        named = options["class_column"]

        def parse(row: Row) -> Labelled:
            if (
                label := False
                if named
                else parse_label(row.get(label_column), options["remove_values"])
            ) is None:
                raise ValueError("it has no label")
            weight = number(str(row.get(weight_column)).replace(",", ".")) if weight_column else 1
            if not weight or weight < 0:
                raise ValueError("its weight must be a number above 0")
            group = storable(str(row.get(named or by or "", ""))).strip()
            return Labelled(text_of(row), label, weight, group, row)

        rows = list(self.read(options, parse, named or label_column, weight_column, by))
        if not rows:
            raise CommandError("The file holds no labelled rows.")
        cascade, threshold = self.model(options)
        texts, labels, weights, values, columns = zip(*rows, strict=True)
        contexts = Contexts(records=bool(cascade.last and cascade.last.reads_records))
        results = cascade.score(texts, list(map(contexts.of, columns)))
        scores, weight = np.array([result.score for result in results]), np.array(weights)
        if not named:
            truth, value = np.array(labels), np.array(values, object)
            groups = {
                group: measure(truth[chosen], scores[chosen], threshold, weight[chosen])
                for group in (sorted(set(values)) if by else [])
                for chosen in [value == group]
            }
        elif cascade.last and results[0].classes:
            truth = np.isin(values, cascade.last.settings["flagged"])
            groups = {
                name: measure(
                    [value == name for value in values],
                    [result.classes[name] for result in results],
                    threshold,
                    weight,
                )
                for name in results[0].classes
            }
        else:
            raise CommandError("This model has no named classes.")
        whole = measure(truth, scores, threshold, weight)
        if unchecked := sum(not result.checked for result in results):
            self.progress(f"{unchecked:,} row(s) seem to be in a language that it cannot read.")
        if options["as_json"]:
            by_group = {group: asdict(metrics) for group, metrics in groups.items()}
            self.stdout.write(json.dumps({**asdict(whole), "threshold": threshold, "by": by_group}))
        else:
            self.stdout.write(_table([("all", whole), *((repr(g), m) for g, m in groups.items())]))
            self.stdout.write(f"Precision, recall, F1 and accuracy are at a score of {threshold}.")

    def without_bert(self, error: BertUnavailable) -> None:
        raise error


def _table(rows: list[tuple[str, Metrics]]) -> str:
    def cell(value: float | None) -> str:
        return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.3f}"

    lines = [["", *(name.replace("_", " ") for name in asdict(rows[0][1]))]]
    lines += [[name, *map(cell, asdict(metrics).values())] for name, metrics in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths, strict=True)) for line in lines)
