"""Create a community."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext_noop

from moderation.models import Community, Member, Reason, User
from moderation.record.admin_log import Area, log, values_of
from moderation.record.errors import Refused

FIRST_REASONS = {
    "abuse": gettext_noop("Abuse or harassment"),
    "hate": gettext_noop("Hate against a group"),
    "threat": gettext_noop("A threat of violence"),
    "spam": gettext_noop("Spam"),
    "other": gettext_noop("Something else"),
}


@transaction.atomic
def create_community(
    slug: str, name: str = "", *, admin: User | None = None, **more: Any
) -> Community:
    community = Community(
        slug=slug, name=name or slug, **{"guide": Community.Guide.CHECKLIST} | more
    )
    try:
        community.full_clean(exclude=[f.name for f in Community._meta.fields if f.null])
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise Refused(messages[0], field) from None
    community.save()
    Reason.objects.bulk_create(
        Reason(community=community, slug=slug, title=title, urgent=slug == "threat")
        for slug, title in FIRST_REASONS.items()
    )
    settings = values_of(community, "name", "base", "public_form")
    log(community, admin, Area.SETTINGS, "Created the community", after=settings)
    if admin:
        community.members.create(user=admin, role=Member.Role.ADMIN)
    return community
