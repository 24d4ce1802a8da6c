from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from moderation.files.cells import parse_label
from moderation.files.comments import COLUMNS, CommentRows
from moderation.files.tables import Row
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.labels.importing import import_labels
from moderation.management.base import find_community
from moderation.management.files import FileCommand
from moderation.models import Origin


class Command(FileCommand):
    help = f"Load comments from a file. Its columns are those of the API: {', '.join(COLUMNS)}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--community", required=True, metavar="SLUG")
        self.add_label_arguments(parser, default=None)
        parser.add_argument("--dates", choices=["dmy", "mdy"], help="the order in 01/02/2027")
        parser.add_argument(
            "--backfill",
            action="store_true",
            help="as history, which opens no case and tells the platform nothing; labels imply it",
        )

    def handle(self, label_column: str | None, backfill: bool, **options: Any) -> None:
        community = find_community(options["community"])
        comments = CommentRows(options["dates"])

        def parse(row: Row) -> tuple[Incoming, bool | None]:
            return comments.parse(row), parse_label(
                row.get(label_column), options["remove_values"]
            ) if label_column else None

        # All is read first, so that a file which turns out to be broken stores nothing.
        rows = list(self.read(options, parse, label_column))
        if not rows:
            raise CommandError("The file holds no comments.")
        self.progress(f"Storing {len(rows):,} rows…")
        stored = community.comments.filter(is_account=False)
        before = stored.count()
        if label_column or backfill:
            import_labels(community, rows)
        else:
            receive(community, (sent for sent, _ in rows), Origin.FILE)
        new = stored.count() - before
        labels = sum(label is not None for _, label in rows)
        self.stdout.write(f"Loaded {len(rows):,} rows: {new:,} new comments, {labels:,} labels.")
