"""Add, edit and retire the reasons that reporters pick from."""

from typing import Any

from moderation.models import Community, Reason
from moderation.record.errors import Refused
from moderation.record.locks import writing


def add_reason(community: Community, slug: str, title: str, urgent: bool) -> None:
    """Add a reason, or bring back a deleted one that had this name."""
    with writing(community.pk):
        if community.reasons.filter(slug=slug, retired=False).exists():
            raise Refused("A reason has this name already.", "slug")
        fields = {"title": title, "urgent": urgent, "retired": False}
        community.reasons.update_or_create(slug=slug, defaults=fields)


def edit_reason(reason: Reason, **fields: Any) -> None:
    Reason.objects.filter(pk=reason.pk).update(**fields)


def retire_reason(community: Community, reason_id: int) -> None:
    with writing(community.pk):
        if not community.reasons.filter(retired=False).exclude(pk=reason_id).exists():
            raise Refused("Reporters need at least one reason to pick.")
        community.reasons.filter(pk=reason_id).update(retired=True)
