from argparse import ArgumentParser
from typing import Any

from moderation.api.keys import make_key
from moderation.communities.create import create_community
from moderation.management.base import FlagdeskCommand, set_up_database
from moderation.models import Community


class Command(FlagdeskCommand):
    help = "Create a community. The last line printed is its API key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="its short name: letters, digits, - and _")
        parser.add_argument("--name", default="", help="the name that people see")
        parser.add_argument("--base", choices=Community.Base.values, default=Community.Base.ENGLISH)
        parser.add_argument(
            "--public-form", action="store_true", help="let anyone report at /c/SLUG/report/"
        )

    def handle(self, slug: str, name: str, public_form: bool, **options: Any) -> None:
        set_up_database()
        community = create_community(slug, name, public_form=public_form, base=options["base"])
        self.progress(f"Created {slug}. Its API key is shown only this once:")
        self.stdout.write(make_key(community, None, "First key"))
