from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management import CommandError
from django.db import DatabaseError

from moderation.management.base import FlagdeskCommand
from moderation.models import Comment
from moderation.operations.restore import restore


class Command(FlagdeskCommand):
    help = "Load a backup into a new site, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, file: Path, **options: Any) -> None:
        try:
            restore(file)
        except (BadZipFile, FileNotFoundError, KeyError) as error:
            raise CommandError(f"{file} is not a backup that can be read: {error}") from None
        except (DatabaseError, OSError) as error:
            raise CommandError(f"Nothing was restored, and it can be run again: {error}") from None
        self.stdout.write(f"Restored {Comment.objects.count():,} comments.")
