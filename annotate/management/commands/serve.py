import fcntl
import os
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from config.processes import ROLES, command
from moderation.accounts.sign_in_links import sign_in_link
from moderation.accounts.users import can_sign_in, operator
from moderation.management.base import FlagdeskCommand, set_up_database


class Command(FlagdeskCommand):
    help = "Run the site, its workers and their schedule. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--demo", action="store_true", help="load a model-written forum")
        parser.add_argument("--only", choices=ROLES, help="run one process, as in a container")

    def handle(self, host: str, port: int, demo: bool, only: str | None, **options: Any) -> None:
        is_first = only in (None, "web") and _take_the_folder()
        if not (is_first or only):
            raise CommandError(f"Flagdesk is serving from {settings.DATA_DIR} already.")
        set_up_database()
        greeting = self._set_up_site(host, port, demo, is_first) if only in (None, "web") else ""
        connections.close_all()
        if only:
            self._say(greeting)
            line = command(only, address=f"{host}:{port}")
        else:
            os.environ["FLAGDESK_GREETING"] = greeting
            folder = settings.CELERY_BROKER_TRANSPORT_OPTIONS.get("folder")
            line = [sys.executable, "-P", "-m", "config.supervisor", host, str(port)]
            line += [str(folder)] if folder else []
        os.execvp(line[0], line)

    def _set_up_site(self, host: str, port: int, demo: bool, is_first: bool) -> str:
        try:
            socket.create_server((host, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from None
        if is_first and not os.environ.get("FLAGDESK_URL"):
            settings.SITE_URL = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
            (settings.DATA_DIR / "address").write_text(settings.SITE_URL)

        user = operator()
        if demo:
            # It loads the training code.
            from annotate.demo.load import load_demo

            load_demo(user, self.progress)
        greeting = f"Flagdesk is running. Its data is in {settings.DATA_DIR}."
        # Once there is another way in, no more secrets need go to the log.
        if can_sign_in(user) or not is_first:
            return f"{greeting}\nSign in at {settings.SITE_URL}"
        return f"{greeting}\nThis link signs you in, once:\n{sign_in_link(user)}"

    def _say(self, message: str) -> None:
        if message:
            self.stdout.write(message)
            self.stdout.flush()


def _take_the_folder() -> bool:
    """Lock the data folder until this process ends, whatever program it becomes."""
    lock = os.open(settings.DATA_DIR / "serve.lock", os.O_CREAT | os.O_WRONLY, 0o600)
    os.set_inheritable(lock, True)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
