import asyncio
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from django.core.management import CommandError

from moderation.management.base import FlagdeskCommand, set_up_database


class Command(FlagdeskCommand):
    help = "Run the Discord bots that admins have set up under Settings, until Ctrl-C."

    def handle(self, **options: Any) -> None:
        if not find_spec("discord"):
            raise CommandError("This needs discord.py: pip install 'flagdesk[discord]'")
        from moderation.connectors.discord.runner import run_bots

        set_up_database()
        self.progress("Running a bot for each Discord connection.")
        with suppress(KeyboardInterrupt):
            asyncio.run(run_bots())
