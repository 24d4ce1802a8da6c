"""Add and remove members, and change their roles."""

from django_otp.plugins.otp_totp.models import TOTPDevice

from moderation.cases.claims import release
from moderation.models import Community, Member, User
from moderation.record.errors import Refused
from moderation.record.locks import writing

OPERATOR = "operator"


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
        if by and not is_new and not can_manage(by, user):
            raise Refused("Someone in another community has this name. Pick another.", "name")
        return community.members.create(user=user, role=role or Member.Role.MODERATOR)


def change_role(member: Member, role: str) -> None:
    with writing(member.community_id):
        if role != Member.Role.ADMIN:
            _keep_an_admin(member)
        member.role = role
        member.save(update_fields=["role"])


def remove_member(member: Member) -> None:
    """Remove the member and free their cases. Their decisions keep their name."""
    with writing(member.community_id):
        _keep_an_admin(member)
        release(member)
        member.delete()
        if not member.user.is_superuser and not member.user.memberships.exists():
            # Whoever is next given this name must not inherit a way in, or share the account.
            member.user.tokens.all().delete()
            member.user.sign_in_links.all().delete()
            TOTPDevice.objects.filter(user=member.user).delete()
            member.user.set_unusable_password()
            member.user.email = ""
            member.user.save()


def can_manage(admin: User, user: User) -> bool:
    """Whether the admin runs all of the user's communities, and so may hand out their links."""
    if admin.is_superuser or admin == user:
        return True
    run = admin.memberships.filter(role=Member.Role.ADMIN).values("community")
    return not user.is_superuser and not user.memberships.exclude(community__in=run).exists()


def operator() -> User:
    """Return the account of whoever runs the site, which can create communities."""
    defaults = {"is_superuser": True, "password": "!"}
    return User.objects.get_or_create(username=OPERATOR, defaults=defaults)[0]


def _keep_an_admin(member: Member) -> None:
    others = member.community.members.filter(role=Member.Role.ADMIN).exclude(pk=member.pk)
    if member.is_admin and not others.exists():
        raise Refused("A community needs an admin. Make someone else one first.")
