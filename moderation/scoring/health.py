"""Whether the site can score."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from moderation.models import Community, Heartbeat, ScoringJob

_SILENCE = timedelta(seconds=45)


@dataclass(frozen=True)
class Health:
    scoring: bool
    # "ready", "preparing" or "unavailable"; None while no worker is running.
    bert: str | None


def health() -> Health:
    recent = Heartbeat.objects.filter(at__gt=timezone.now() - _SILENCE)
    bert = recent.values_list("bert", flat=True).first()
    return Health(scoring=bert is not None, bert=bert)


def oldest_unscored(community: Community) -> datetime | None:
    new = ScoringJob.objects.filter(community=community, priority=ScoringJob.Priority.NEW)
    return new.order_by("revision").values_list("revision__received_at", flat=True).first()
