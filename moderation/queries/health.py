"""Whether the site can score."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from moderation.models import Heartbeat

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
