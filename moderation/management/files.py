"""What the commands that read a file share."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from ml.scores import THRESHOLD
from ml.serving.bert import BertUnavailable
from ml.serving.cascade import Cascade
from ml.serving.files import BASES, ENGLISH, base_model, read_folder
from moderation.files.cells import as_chat, parse_label
from moderation.files.tables import BadFile, Row, column_name, read_rows
from moderation.management.base import FlagdeskCommand, find_community
from moderation.models.comment import TEXT_LENGTH
from moderation.models.scoring import BASE_MODEL
from moderation.record.text import storable
from moderation.scoring.damage import working_model
from moderation.scoring.live_model import cascade_of, with_rules

_MOST_NAMED = 50


class FileCommand(FlagdeskCommand):
    file_argument = "file"
    skipped = 0

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(self.file_argument, type=Path, metavar="FILE", help="CSV, TSV, JSON Lines or .xlsx")
        add("--text-column", default="text", type=column_name, metavar="C")
        add("--id-column", type=column_name, metavar="C")
        add(
            "--column",
            action="append",
            default=[],
            type=_pair,
            metavar="NAME=C",
            help="as in author=user",
        )
        add("--header", default=(), type=_listed, metavar="A,B", help="for a file that has none")
        add("--encoding", default="utf-8", help="such as windows-1252, if it is not UTF-8")
        add("--where", type=_pair, metavar="C=VALUE", help="read only the rows with this value")

    def add_label_arguments(self, parser: ArgumentParser, default: str | None) -> None:
        add = parser.add_argument
        add(
            "--label-column",
            default=default,
            type=column_name,
            metavar="C",
            help="1 for remove, 0 for keep",
        )
        add(
            "--remove-values",
            default=(),
            type=_listed,
            metavar="A,B",
            help="if it holds other values",
        )

    def read[Parsed](
        self,
        options: dict[str, Any],
        parse: Callable[[Row], Parsed],
        label_column: str | None = None,
        *columns: str | None,
    ) -> Iterator[Parsed]:
        """Yield each row, parsed. A row for which `parse` raises ValueError is named and skipped.

        `parse` finds each column under Flagdesk's name for it, and the row's position under "#".
        """
        where, value = options["where"] or (None, None)
        renamed = {"text": options["text_column"]} | {
            name: column_name(c) for name, c in options["column"]
        }
        renamed |= {"id": options["id_column"]} if options["id_column"] else {}
        path = options[self.file_argument.lstrip("-")]
        rows = read_rows(
            path,
            self._skip,
            key_column=renamed["text"],
            columns=options["header"],
            encoding=options["encoding"],
        )
        labels = set()
        for position, (line, row) in enumerate(rows, 1):
            if position == 1:
                _check_columns(row, [*renamed.values(), where, label_column, *columns])
            if where and str(row.get(where)).strip() != value:
                continue
            labels.add(str(row.get(label_column or "label")))
            row |= {name: row.get(column) for name, column in renamed.items()} | {"#": position}
            try:
                yield parse(as_chat(row))
            except BadFile as error:
                raise BadFile(f"line {line}: {error}") from None
            except ValueError as error:
                self._skip(line, str(error))
        self._check_remove_values(options.get("remove_values", ()), labels)
        if self.skipped:
            self.progress(f"Skipped {self.skipped:,} bad row(s).")

    def _check_remove_values(self, removed: Sequence[str], labels: set[str]) -> None:
        unmet = [one for one in removed if not any(parse_label(label, [one]) for label in labels)]
        if unmet:
            found = ", ".join(repr(label[:40]) for label in sorted(labels)[:20])
            said = f"No row has the label {', '.join(map(repr, unmet))}. The labels are {found}."
            if len(unmet) == len(removed):
                raise BadFile(f"{said} Check --remove-values.")
            self.progress(said)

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
            cascade = (
                with_rules(community, cascade_of(community, versions.get(name)))
                if name
                else working_model(community).cascade
            )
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
        self.progress(f"BERT cannot be had, so these are the n-gram stage's scores. {error}")


def text_of(row: Row) -> str:
    text = row["text"]
    if not isinstance(text, str):
        raise ValueError("text: Not a string.")
    if len(text) > TEXT_LENGTH:
        raise ValueError(f"text: Longer than {TEXT_LENGTH:,} characters.")
    return storable(text)


def _check_columns(row: Row, needed: list[str | None]) -> None:
    if missing := [name for name in needed if name and name not in row]:
        found = ", ".join(repr(name[:40]) for name in list(row)[:20])
        raise BadFile(
            f"The file has no column {missing[0]!r}. Its columns are {found}. "
            "Name the right one with an option, or all of them with --header."
        )


def _pair(given: str) -> tuple[str, str]:
    name, value = given.split("=", 1)
    return column_name(name), value


def _listed(given: str) -> list[str]:
    return given.split(",")
