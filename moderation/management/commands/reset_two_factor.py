from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from moderation.accounts.users import find_user, turn_off_two_factor
from moderation.management.base import FlagdeskCommand, set_up_database


class Command(FlagdeskCommand):
    help = "Turn off two-factor sign-in for someone who has lost their app and recovery codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, name: str, **options: Any) -> None:
        set_up_database()
        if not (user := find_user(name)):
            raise CommandError("No account has this name.")
        state = "is off now" if turn_off_two_factor(user) else "was not on"
        self.stdout.write(f"Two-factor sign-in {state} for {user.username}.")
