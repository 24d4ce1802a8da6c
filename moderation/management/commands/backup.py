from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from moderation.management.base import FlagdeskCommand, set_up_database
from moderation.models import Community
from moderation.operations.backup import back_up
from moderation.record.admin_log import log_export


class Command(FlagdeskCommand):
    help = "Write the whole site, with its models and secrets, to one zip file. It may be serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, file: Path, **options: Any) -> None:
        if file.suffix.lower() != ".zip":
            raise CommandError("The file's name must end in .zip.")
        set_up_database()
        # Or a wrong FLAGDESK_DATA would replace a good backup with an empty one.
        if not Community.objects.exists():
            raise CommandError("This site has no community. Check FLAGDESK_DATA and DATABASE_URL.")
        try:
            back_up(file)
        except OSError as error:
            raise CommandError(f"Nothing was written: {error}") from None
        for community in Community.objects.all():
            log_export(community, None, "a backup of the whole site")
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")
