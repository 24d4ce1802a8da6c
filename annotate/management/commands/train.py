from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from annotate.actions.runs import RECIPES, train_here
from moderation.management.base import FlagdeskCommand, find_community


class Command(FlagdeskCommand):
    help = "Retrain a community's model from its labels. It goes live only if it is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--community", required=True, metavar="SLUG")
        parser.add_argument("--recipe", choices=RECIPES, default=RECIPES[0])

    def handle(self, community: str, recipe: str, **options: Any) -> None:
        found = find_community(community)
        run = train_here(found, recipe, self.progress)
        if run.state in (run.State.FAILED, run.State.CANCELLED):
            raise CommandError(run.message or "An admin cancelled the run.")
        if not run.version:
            self.stdout.write(f"No model was trained. {run.message}")
        else:
            outcome = "went live" if run.state == run.State.PROMOTED else "did not go live"
            self.stdout.write(f"{run.version.name} {outcome}. {run.message}")
