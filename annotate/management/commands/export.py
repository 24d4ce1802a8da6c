from argparse import ArgumentParser
from typing import Any

from annotate.exports.tables import EXPORTS, FORMATS
from moderation.management.base import FlagdeskCommand, find_community


class Command(FlagdeskCommand):
    help = "Print a community's standing labels, or its history of decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=EXPORTS)
        parser.add_argument("--community", required=True, metavar="SLUG")
        parser.add_argument("--format", choices=FORMATS, default="csv")

    def handle(self, what: str, community: str, format: str, **options: Any) -> None:
        self.stdout.writelines(EXPORTS[what](find_community(community)).lines(format))
