import os
import socket
import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from config.processes import ROLES, command, supervise
from moderation.accounts.sign_in_links import sign_in_link
from moderation.accounts.users import can_sign_in, operator
from moderation.demo.load import load_demo
from moderation.management.base import FlagdeskCommand, set_up_database
from moderation.scoring.health import health

_SECONDS_FOR_A_WORKER = 20


class Command(FlagdeskCommand):
    help = "Run the site, its workers and their schedule. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--demo", action="store_true", help="load a small made-up forum")
        parser.add_argument("--only", choices=ROLES, help="run one process, as in a container")

    def handle(self, host: str, port: int, demo: bool, only: str | None, **options: Any) -> None:
        commands = {role: command(role, address=f"{host}:{port}") for role in ROLES}
        set_up_database()
        greeting = self._set_up_site(host, port, demo) if only in (None, "web") else ""
        connections.close_all()
        if only:
            self._say(greeting)
            os.execvp(commands[only][0], commands[only])

        patience = time.monotonic() + _SECONDS_FOR_A_WORKER

        def greet_once_ready() -> None:
            nonlocal greeting
            with socket.socket() as probe:
                is_scoring = greeting and (health().scoring or time.monotonic() > patience)
                if is_scoring and probe.connect_ex((host, port)) == 0:
                    self._say(greeting)
                    greeting = ""

        supervise(commands, each_second=greet_once_ready)

    def _set_up_site(self, host: str, port: int, demo: bool) -> str:
        try:
            socket.create_server((host, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from None
        if not os.environ.get("FLAGDESK_URL"):
            settings.SITE_URL = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
            (settings.DATA_DIR / "address").write_text(settings.SITE_URL)

        user = operator()
        if demo:
            load_demo(user)
        greeting = f"Flagdesk is running. Its data is in {settings.DATA_DIR}."
        # Once there is another way in, no more secrets need go to the log.
        if can_sign_in(user):
            return f"{greeting}\nSign in at {settings.SITE_URL}"
        return f"{greeting}\nThis link signs you in, once:\n{sign_in_link(user)}"

    def _say(self, message: str) -> None:
        if message:
            self.stdout.write(message)
            self.stdout.flush()
