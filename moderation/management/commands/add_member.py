from argparse import ArgumentParser
from typing import Any

from moderation.accounts.members import add_member, change_role
from moderation.accounts.sign_in_links import sign_in_link
from moderation.accounts.users import find_user
from moderation.management.base import FlagdeskCommand, find_community
from moderation.models import Member, PersonalToken
from moderation.record.admin_log import Area, log


class Command(FlagdeskCommand):
    help = (
        "Add a person to a community, or change a member's role. "
        "Prints a one-time sign-in link, then a personal token."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("name")
        parser.add_argument(
            "--role", choices=Member.Role.values, help="moderator, unless they are a member already"
        )
        parser.add_argument(
            "--existing",
            action="store_true",
            help="they have an account already, in another community; prints no link or token",
        )

    def handle(self, slug: str, name: str, role: str | None, existing: bool, **_: Any) -> None:
        community = find_community(slug)
        if member := community.members.filter(user=find_user(name)).first():
            change_role(member, role or member.role)
        else:
            member = add_member(community, name, role, existing=existing)
        name = member.user.username
        said = f"{name} is {member.role} of {slug}."
        if existing:
            self.progress(f"{said} They sign in as before.")
            return
        self.progress(f"{said} Their sign-in link and personal token:")
        self.stdout.write(sign_in_link(member.user))
        self.stdout.write(PersonalToken.issue(user=member.user, name="From add_member"))
        log(community, None, Area.MEMBERS, f"Made a personal token for {name}")
