"""Add, edit and retire the reasons that reporters pick from."""

from moderation.models import Community
from moderation.record.errors import Refused
from moderation.record.locks import writing


def save_reason(community: Community, slug: str, title: str, urgent: bool) -> None:
    fields = {"title": title, "urgent": urgent, "retired": False}
    community.reasons.update_or_create(slug=slug, defaults=fields)


def retire_reason(community: Community, reason_id: int) -> None:
    with writing(community.pk):
        if not community.reasons.filter(retired=False).exclude(pk=reason_id).exists():
            raise Refused("Reporters need at least one reason to pick.")
        community.reasons.filter(pk=reason_id).update(retired=True)
