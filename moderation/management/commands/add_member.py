from argparse import ArgumentParser
from typing import Any

from moderation.accounts.members import add_member
from moderation.accounts.sign_in_links import sign_in_link
from moderation.management.base import FlagdeskCommand, find_community
from moderation.models import Member, PersonalToken


class Command(FlagdeskCommand):
    help = (
        "Add a person to a community, or change their role. "
        "Prints a one-time sign-in link, then a personal token."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("name")
        parser.add_argument(
            "--role", choices=Member.Role.values, help="moderator, unless they are a member already"
        )

    def handle(self, slug: str, name: str, role: str | None, **options: Any) -> None:
        member = add_member(find_community(slug), name, role)
        self.progress(f"{name} is {member.role} of {slug}. Their sign-in link and personal token:")
        self.stdout.write(sign_in_link(member.user))
        self.stdout.write(PersonalToken.issue(user=member.user, name="From add_member"))
