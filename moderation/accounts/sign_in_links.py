"""One-time links that sign a person in."""

from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from moderation.accounts.members import can_manage
from moderation.models import SignInLink, User
from moderation.models.credential import digest
from moderation.record.errors import Refused

LINK_LIFE = timedelta(days=3)


def sign_in_link(user: User, *, by: User | None = None) -> str:
    if by and not can_manage(by, user):
        raise Refused("They belong to another community too, so only the operator can do that.")
    secret = SignInLink.issue(user=user, issued_by=by)
    return settings.SITE_URL + reverse("sign-in-link", args=[secret])


def use_sign_in_link(secret: str) -> User | None:
    """Spend the link, and return whom it signs in."""
    links = SignInLink.objects.filter(
        digest=digest(secret), created_at__gt=timezone.now() - LINK_LIFE
    )
    link = links.first()
    if not link or not links.delete()[0]:
        return None
    # They may have joined a community since, to which the issuer has no right.
    return link.user if not link.issued_by or can_manage(link.issued_by, link.user) else None
