"""Add and remove members, and change their roles."""

from moderation.accounts.users import can_manage, close, find_user, is_closed, new_user
from moderation.cases.claims import release
from moderation.models import Community, Member, User
from moderation.record.admin_log import Area, log, log_change
from moderation.record.errors import Refused, check_unchanged
from moderation.record.locks import writing


def add_member(
    community: Community,
    name: str,
    role: str | None = None,
    *,
    existing: bool = False,
    by: User | None = None,
) -> Member:
    """Add a new person, or one who has an `existing` account. `by` is None for a command."""
    with writing(community.pk):
        user = find_user(name)
        if not user and existing:
            raise Refused("No account has this name.", "name")
        if user:
            _check_may_add(community, user, existing, by)
        user = user or new_user(name)
        member = community.members.create(user=user, role=role or Member.Role.MODERATOR)
        log(community, by, Area.MEMBERS, f"Added {user.username}", after={"role": member.role})
        return member


def change_role(
    member: Member, role: str, *, was: str | None = None, by: User | None = None
) -> None:
    """`was` is the role that the admin saw."""
    with writing(member.community_id):
        member.refresh_from_db(fields=["role"])
        check_unchanged("Their role", was, member.role)
        if role != Member.Role.ADMIN:
            _keep_an_admin(member)
        action, before = f"Changed {member.user.username}'s role", {"role": member.role}
        log_change(member.community, by, Area.MEMBERS, action, before, {"role": role})
        member.role = role
        member.save(update_fields=["role"])
        release(member)


def remove_member(member: Member, *, by: User | None = None) -> None:
    """Remove the member and free their cases. Their decisions keep their name."""
    with writing(member.community_id):
        _keep_an_admin(member)
        release(member)
        action = f"Removed {member.user.username}"
        log(member.community, by, Area.MEMBERS, action, {"role": member.role})
        member.delete()
        if is_closed(member.user):
            close(member.user)


def _check_may_add(community: Community, user: User, existing: bool, by: User | None) -> None:
    if community.members.filter(user=user).exists():
        raise Refused(f"{user.username} is a member already.", "name")
    if by and not can_manage(by, user):
        raise Refused(
            "Someone in another community has this name. Pick another; "
            "or, if it is the same person, ask the operator to add them.",
            "name",
        )
    # The operator's command cannot take the operator for someone else.
    if not existing and not (user.is_superuser and by is None):
        how = "tick the box below" if by else "add --existing"
        raise Refused(
            f"{user.username} has an account already, in another community. "
            f"If this is the same person, {how}. If not, pick another name.",
            "name",
        )


def _keep_an_admin(member: Member) -> None:
    admins = member.community.members.filter(role=Member.Role.ADMIN)
    if list(admins.values_list("pk", flat=True)[:2]) == [member.pk]:
        raise Refused("A community needs an admin. Make someone else one first.")
