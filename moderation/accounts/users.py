"""Find an account by name, open one, and close the ways into one."""

import unicodedata
from itertools import count

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount

from moderation.models import Member, User
from moderation.record.admin_log import Area, log
from moderation.record.errors import Refused
from moderation.record.locks import writing

OPERATOR = "operator"
NAME_LENGTH = 150


def folded(name: str) -> str:
    """Return what two spellings of one name have in common, whatever their case or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_user(name: str) -> User | None:
    """Return the open account with this name. Of two that an earlier release let in, the exact."""
    alike = [user for user in _named(name) if not is_closed(user)]
    return min(alike, key=lambda user: user.username != name, default=None)


def new_user(name: str) -> User:
    """Open an account. A closed one with the name keeps its history, and is renamed."""
    if not 0 < len(name) <= NAME_LENGTH or not name.isprintable() or name != name.strip():
        raise Refused("A name has 1 to 150 printable characters and no space at its ends.", "name")
    if folded(name) == OPERATOR:
        raise Refused("This name is kept for the site's operator.", "name")
    for closed in filter(is_closed, _named(name)):
        ends = (f" (removed{f' {number}' if number > 1 else ''})" for number in count(1))
        names = (closed.username[: NAME_LENGTH - len(end)] + end for end in ends)
        closed.username = next(one for one in names if not _named(one))
        closed.save(update_fields=["username"])
    return User.objects.create(username=name, password="!")


def operator() -> User:
    """Return the account of whoever runs the site, which can create communities."""
    defaults = {"is_superuser": True, "password": "!"}
    return User.objects.get_or_create(username=OPERATOR, defaults=defaults)[0]


def is_closed(user: User) -> bool:
    return not user.is_superuser and not user.memberships.exists()


def can_sign_in(user: User) -> bool:
    """Whether they have a way in that is not a link."""
    return user.has_usable_password() or SocialAccount.objects.filter(user=user).exists()


def can_manage(admin: User, user: User) -> bool:
    """Whether the admin runs all of the user's communities, and so may hand out their links."""
    if admin.is_superuser:
        return True
    run = admin.memberships.filter(role=Member.Role.ADMIN).values("community")
    return not user.is_superuser and not user.memberships.exclude(community__in=run).exists()


def set_password(user: User, password: str) -> None:
    """Set it, and end whatever someone who knew the old one could have left behind."""
    with writing(0):
        user.sign_in_links.all().delete()
        if user.has_usable_password():
            user.tokens.all().delete()
        user.set_password(password)
        user.save(update_fields=["password"])


def turn_off_two_factor(user: User) -> bool:
    """For the operator. Return whether it was on."""
    with writing(0):
        if not Authenticator.objects.filter(user=user).delete()[0]:
            return False
        for member in user.memberships.all():
            log(member.community, None, Area.MEMBERS, f"Turned off two-factor for {user.username}")
        return True


def close(user: User) -> None:
    """End every session of theirs, and every way in."""
    user.tokens.all().delete()
    user.sign_in_links.all().delete()
    for model in (Authenticator, EmailAddress, SocialAccount):
        model.objects.filter(user=user).delete()
    user.set_unusable_password()
    user.email, user.is_active = "", False
    user.save()


def _named(name: str) -> list[User]:
    # In Python, as the two databases fold case differently. Only staff have accounts.
    names, wanted = User.objects.order_by("pk").values_list("pk", "username"), folded(name)
    return [User.objects.get(pk=id) for id, stored in names if folded(stored) == wanted]
