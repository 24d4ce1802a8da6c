"""The outbox, as a platform reads it."""

from django.db.models import QuerySet

from moderation.models import Community, Event

PAGE = 500


def status_changes(community: Community, after: int) -> QuerySet[Event]:
    events = community.events.filter(number__gt=after, outbox__isnull=False).order_by("number")
    related = events.select_related("comment", "revision", "decision__rule")
    return related.defer("revision__text", "revision__metadata")[:PAGE]
