"""Delete old finished deliveries."""

from datetime import timedelta

from django.utils import timezone

from moderation.models import Delivery
from moderation.record.change import CHUNK
from moderation.record.locks import writing

_KEPT = timedelta(days=14)


def forget_old_deliveries() -> None:
    old = Delivery.objects.filter(
        state__in=[Delivery.State.DELIVERED, Delivery.State.SKIPPED, Delivery.State.TRIAL],
        due__lt=timezone.now() - _KEPT,
    )
    while ids := list(old.values_list("pk", flat=True)[: 10 * CHUNK]):
        with writing(0, bulk=True):
            old.filter(pk__in=ids).delete()
