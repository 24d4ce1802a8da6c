"""Add and remove members, and let them in."""

from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django_otp.plugins.otp_totp.models import TOTPDevice

from moderation.actions.claims import release
from moderation.actions.locks import writing
from moderation.errors import Refused
from moderation.models import Community, Member, SignInLink, User
from moderation.models.credential import digest
from moderation.queries.queue import open_cases

OPERATOR = "operator"
LINK_LIFE = timedelta(days=3)


def add_member(
    community: Community, name: str, role: str | None = None, *, by: User | None = None
) -> Member:
    """Add a person by name, or change their role. `by` is None for the operator's command."""
    if not 0 < len(name) <= 150 or not name.isprintable() or name != name.strip():
        raise Refused("A name has 1 to 150 printable characters and no space at its ends.", "name")
    with writing(community.pk):
        user, is_new = User.objects.get_or_create(username=name, defaults={"password": "!"})
        if is_new and name == OPERATOR:
            raise Refused("This name is kept for the site's operator.", "name")
        if member := community.members.filter(user=user).first():
            change_role(member, role or member.role)
            return member
        # Otherwise a common name would let a stranger from another community in.
        if by and not is_new and not answers_for(by, user):
            raise Refused("Someone in another community has this name. Pick another.", "name")
        return community.members.create(user=user, role=role or Member.Role.MODERATOR)


def change_role(member: Member, role: str) -> None:
    with writing(member.community_id):
        if role != Member.Role.ADMIN:
            _keep_an_admin(member)
        member.role = role
        member.save(update_fields=["role"])


def remove_member(member: Member) -> None:
    """Their cases return to the queue, and their decisions keep their name."""
    with writing(member.community_id):
        _keep_an_admin(member)
        release(member)
        member.delete()
        if member.community.members.count() == 1:
            open_cases(member.community).exclude(barred=None).update(barred=None)
        if not member.user.is_superuser and not member.user.memberships.exists():
            # Whoever is next given this name must not inherit a way in, or share the account.
            member.user.tokens.all().delete()
            member.user.sign_in_links.all().delete()
            TOTPDevice.objects.filter(user=member.user).delete()
            member.user.set_unusable_password()
            member.user.email = ""
            member.user.save()


def answers_for(admin: User, user: User) -> bool:
    """Whether the admin runs all of the user's communities, and so may hand out their links."""
    if admin.is_superuser or admin == user:
        return True
    run = admin.memberships.filter(role=Member.Role.ADMIN).values("community")
    return not user.is_superuser and not user.memberships.exclude(community__in=run).exists()


def operator() -> User:
    """Return the account of whoever runs the site, which can create communities."""
    defaults = {"is_superuser": True, "password": "!"}
    return User.objects.get_or_create(username=OPERATOR, defaults=defaults)[0]


def sign_in_link(user: User, *, by: User | None = None) -> str:
    if by and not answers_for(by, user):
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
    return link.user if not link.issued_by or answers_for(link.issued_by, link.user) else None


def _keep_an_admin(member: Member) -> None:
    others = member.community.members.filter(role=Member.Role.ADMIN).exclude(pk=member.pk)
    if member.is_admin and not others.exists():
        raise Refused("A community needs an admin. Make someone else one first.")
