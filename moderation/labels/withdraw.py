"""Stop learning from a text."""

from django.utils import timezone

from moderation.models import Community
from moderation.record.admin_log import Actor, Area, log
from moderation.record.locks import writing


def withdraw_label(community: Community, label_id: int, *, by: Actor = None) -> None:
    """Stop learning from this label's text. Any decision on it stands."""
    revision = community.labels.filter(pk=label_id).values("revision")
    labels = community.labels.filter(revision__in=revision, withdrawn_at=None)
    with writing(community.pk):
        if labels.update(withdrawn_at=timezone.now()):
            log(community, by, Area.MODEL, f"Withdrew label no. {label_id}")
