"""One-time links that stand in for a password."""

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from moderation.accounts.users import can_manage
from moderation.models import SignInLink, User
from moderation.models.credential import digest
from moderation.record.admin_log import Area, log
from moderation.record.errors import Refused
from moderation.record.locks import writing


def sign_in_link(user: User, *, by: User | None = None) -> str:
    """Return a new link, which cancels the last."""
    if by == user:
        raise Refused("Change your own password on your account page.")
    if by and not can_manage(by, user):
        raise Refused("They belong to another community too, so only the operator can do that.")
    with writing(0):
        user.sign_in_links.all().delete()
        secret = SignInLink.issue(user=user, issued_by=by)
        _log(user, by, "Made")
    return settings.SITE_URL + reverse("sign-in-link", args=[secret])


def revoke_sign_in_link(user: User, *, by: User) -> None:
    with writing(0):
        if not waiting_links().filter(user=user).delete()[0]:
            raise Refused("That link had been used, or had expired, already.")
        _log(user, by, "Revoked")


def waiting_links() -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(created_at__gt=timezone.now() - SignInLink.LIFE)


def use_sign_in_link(secret: str) -> User | None:
    """Spend the link, and return whom it is for."""
    links = waiting_links().filter(digest=digest(secret), user__is_active=True)
    link = links.first()
    if not link or not links.delete()[0]:
        return None
    # They may have joined a community since, to which the issuer has no right.
    return link.user if not link.issued_by or can_manage(link.issued_by, link.user) else None


def _log(user: User, by: User | None, verb: str) -> None:
    for member in user.memberships.select_related("community"):
        log(member.community, by, Area.MEMBERS, f"{verb} a sign-in link for {user.username}")
