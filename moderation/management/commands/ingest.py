from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from ml.tables import Row, parse_label
from moderation.actions.labels import import_labels
from moderation.actions.receive import Incoming, receive
from moderation.api.rows import COLUMNS, CommentRows
from moderation.management.base import find_community
from moderation.management.files import FileCommand
from moderation.models import Origin


class Command(FileCommand):
    help = f"Load comments from a file. Its columns are those of the API: {', '.join(COLUMNS)}."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--community", required=True, metavar="SLUG")
        parser.add_argument(
            "--label-column",
            type=str.lower,
            metavar="C",
            help="past decisions (1 or remove, 0 or keep) to learn from; implies --backfill",
        )
        parser.add_argument(
            "--backfill",
            action="store_true",
            help="load as history, which opens no case and tells the platform nothing",
        )

    def handle(self, label_column: str | None, backfill: bool, **options: Any) -> None:
        community = find_community(options["community"])
        comments = CommentRows()

        def parse(row: Row) -> tuple[Incoming, bool | None]:
            return comments.parse(row), parse_label(row.get(label_column)) if label_column else None

        # All is read first, so that a file which turns out to be broken stores nothing.
        rows = list(self.read(options, parse, label_column))
        if not rows:
            raise CommandError("The file holds no comments.")
        self.progress(f"Storing {len(rows):,} rows…")
        before = community.comments.count()
        if label_column or backfill:
            import_labels(community, rows)
        else:
            receive(community, (sent for sent, _ in rows), Origin.FILE)
        new = community.comments.count() - before
        labels = sum(label is not None for _, label in rows)
        self.stdout.write(f"Loaded {len(rows):,} rows: {new:,} new comments, {labels:,} labels.")
