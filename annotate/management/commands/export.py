from argparse import ArgumentParser
from typing import Any

from annotate.exports.tables import EXPORTS, FORMATS
from moderation.management.base import FlagdeskCommand, find_community
from moderation.record.admin_log import log_export


class Command(FlagdeskCommand):
    help = "Print a community's standing labels, its history of decisions, or its admin log."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=EXPORTS)
        parser.add_argument("--community", required=True, metavar="SLUG")
        parser.add_argument("--format", choices=FORMATS, default="csv")

    def handle(self, what: str, community: str, format: str, **options: Any) -> None:
        log_export(found := find_community(community), None, f"{what}.{format}")
        self.stdout.writelines(EXPORTS[what](found).lines(format))
