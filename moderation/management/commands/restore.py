from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management import CommandError

from moderation.management.base import FlagdeskCommand
from moderation.models import Comment
from moderation.operations.backup import restore


class Command(FlagdeskCommand):
    help = "Load a backup into a new site, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, file: Path, **options: Any) -> None:
        try:
            restore(file)
        except (BadZipFile, KeyError, OSError) as error:
            raise CommandError(f"{file} is not a backup that can be read: {error}") from None
        self.stdout.write(f"Restored {Comment.objects.count():,} comments.")
