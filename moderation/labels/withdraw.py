"""Stop learning from a text."""

from django.utils import timezone

from moderation.models import Community


def withdraw_label(community: Community, label_id: int) -> None:
    """Stop learning from this label's text. Any decision on it stands."""
    revision = community.labels.filter(pk=label_id).values("revision")
    labels = community.labels.filter(revision__in=revision, withdrawn_at=None)
    labels.update(withdrawn_at=timezone.now())
