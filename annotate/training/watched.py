"""The communities whose live model has new labels to be judged by."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from moderation.models import Community

# Long enough for the scores of imported labels to have been stored.
_LATELY = timedelta(minutes=30)


def watched() -> list[Community]:
    def has_new_labels(community: Community) -> bool:
        last = community.labels.order_by("-pk").values_list("created_at", flat=True).first()
        return last is not None and last > timezone.now() - _LATELY

    in_use = Community.objects.filter(Q(live_model__isnull=False) | Q(earned_at__isnull=False))
    return list(filter(has_new_labels, in_use.select_related("live_model")))
