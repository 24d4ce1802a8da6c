"""Add, edit and retire the reasons that reporters pick from."""

from typing import Any

from moderation.models import Community, Reason
from moderation.record.admin_log import Actor, Area, log, log_change, values_of
from moderation.record.errors import Refused
from moderation.record.locks import writing


def add_reason(
    community: Community, slug: str, title: str, urgent: bool, *, by: Actor = None
) -> None:
    """Add a reason, or bring back a deleted one that had this name."""
    with writing(community.pk):
        if community.reasons.filter(slug=slug, retired=False).exists():
            raise Refused("A reason has this name already.", "slug")
        fields = {"title": title, "urgent": urgent}
        community.reasons.update_or_create(slug=slug, defaults=fields | {"retired": False})
        log(community, by, Area.SETTINGS, f"Added the report reason “{slug}”", after=fields)


def edit_reason(reason: Reason, *, by: Actor = None, **fields: Any) -> None:
    with writing(reason.community_id):
        stored = Reason.objects.filter(pk=reason.pk)
        action = f"Changed the report reason “{reason.slug}”"
        before = stored.values(*fields).get()
        log_change(reason.community, by, Area.SETTINGS, action, before, fields)
        stored.update(**fields)


def retire_reason(community: Community, reason_id: int, *, by: Actor = None) -> None:
    with writing(community.pk):
        standing = community.reasons.filter(retired=False)
        if not standing.exclude(pk=reason_id).exists():
            raise Refused("Reporters need at least one reason to pick.")
        for reason in standing.filter(pk=reason_id):
            standing.filter(pk=reason_id).update(retired=True)
            action = f"Deleted the report reason “{reason.slug}”"
            log(community, by, Area.SETTINGS, action, values_of(reason, "title", "urgent"))
