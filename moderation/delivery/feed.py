"""The outbox, as a platform reads it."""

from django.db.models import Q, QuerySet

from moderation.models import Community, Event

PAGE = 500
EVENT_PARTS = ("comment", "revision", "decision__rule", "sanction__author")


def outbox(community: Community, after: int) -> QuerySet[Event]:
    events = community.events.filter(number__gt=after, outbox__isnull=False).order_by("number")
    # The platform knows an erased person only by the id that is gone.
    events = events.exclude(sanction__author__erased=True)
    events = events.exclude(comment__is_account=True, comment__erased=True)
    return events.select_related(*EVENT_PARTS).defer("revision__text", "revision__metadata")


def feed(
    community: Community, after: int, sanctions: bool = False, accounts: bool = False
) -> QuerySet[Event]:
    silent = Q(status="", sanction=None) if sanctions else Q(status="")
    events = outbox(community, after).exclude(silent)
    return (events if accounts else events.exclude(comment__is_account=True))[:PAGE]
