"""What the commands that read a file share."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from django.core.management import CommandError

from ml.bert import BertUnavailable
from ml.cascade import Cascade
from ml.files import BASES, ENGLISH, base_model, read_folder
from ml.scores import THRESHOLD
from ml.tables import BadFile, Row, read_rows
from moderation.management.base import FlagdeskCommand, find_community
from moderation.models.comment import TEXT_LENGTH
from moderation.models.scoring import BASE_MODEL
from moderation.queries.models import cascade_of
from moderation.text import storable

Parsed = TypeVar("Parsed")
_MOST_NAMED = 50


class FileCommand(FlagdeskCommand):
    file_argument = "file"
    skipped = 0

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            self.file_argument,
            type=Path,
            metavar="FILE",
            help="CSV, TSV or JSON Lines, gzipped or not",
        )
        parser.add_argument("--text-column", default="text", type=str.lower, metavar="C")
        parser.add_argument("--id-column", default="id", type=str.lower, metavar="C")
        parser.add_argument("--where", metavar="C=VALUE", help="read only the rows with this value")

    def read(
        self, options: dict[str, Any], parse: Callable[[Row], Parsed], *columns: str | None
    ) -> Iterator[Parsed]:
        """Yield each row, parsed. A row for which `parse` raises ValueError is named and skipped.

        `parse` finds the text and id under those names, and the row's position under "#".
        """
        column, _, value = (options["where"] or "").partition("=")
        needed = [options["text_column"], column.lower(), *columns]
        if options["id_column"] != "id":
            needed.append(options["id_column"])
        rows = read_rows(options[self.file_argument.lstrip("-")], self._skip)
        for position, (line, row) in enumerate(rows, 1):
            if position == 1 and (missing := [c for c in needed if c and c not in row]):
                found = ", ".join(map(repr, row))
                raise BadFile(f"The file has no column {missing[0]!r}. Its columns are {found}.")
            if column and str(row.get(column.lower())) != value:
                continue
            row |= {"text": row.get(options["text_column"]), "#": position}
            if options["id_column"] in row:
                row["id"] = row[options["id_column"]]
            try:
                yield parse(row)
            except ValueError as error:
                self._skip(line, str(error))
        if self.skipped:
            self.progress(f"Skipped {self.skipped:,} bad row(s).")

    def _skip(self, line: int, problem: str) -> None:
        self.skipped += 1
        if self.skipped <= _MOST_NAMED:
            self.progress(f"Skipping line {line}: {problem}")


class ScoringCommand(FileCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--community", metavar="SLUG", help="use its model and threshold")
        parser.add_argument(
            "--model", metavar="NAME", help="base, multilingual, a version (v2) or a folder"
        )

    def model(self, options: dict[str, Any]) -> tuple[Cascade, float]:
        """Return the model that the options name, and the score from which it flags."""
        community = find_community(options["community"]) if options["community"] else None
        versions = {v.name: v for v in community.versions.all()} if community else {}
        name = options["model"]
        if community and name in (None, BASE_MODEL, *versions):
            cascade = cascade_of(community, versions.get(name) if name else community.live_model)
        elif name in (None, BASE_MODEL, *BASES):
            cascade = base_model(name if name in BASES else ENGLISH)
        elif Path(name, "manifest.json").exists():
            cascade = read_folder(Path(name))
        else:
            known = ", ".join([BASE_MODEL, *BASES, *versions])
            raise CommandError(f"There is no model {name!r}. Use a model's folder, or: {known}.")
        try:
            cascade.bert.prepare()
        except BertUnavailable as error:
            self.without_bert(error)
        return cascade, community.review_threshold if community else THRESHOLD

    def without_bert(self, error: BertUnavailable) -> None:
        self.progress(f"BERT cannot be had, so these are the tiered model's scores. {error}")


def text_of(row: Row) -> str:
    text = row["text"]
    if not isinstance(text, str):
        raise ValueError("text: Not a string.")
    if len(text) > TEXT_LENGTH:
        raise ValueError(f"text: Longer than {TEXT_LENGTH:,} characters.")
    return storable(text)
