"""Delete old comments that nothing needs, so that a busy site's database levels off."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import reduce
from operator import or_

from django.db import models
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation.models import (
    Author,
    Comment,
    Community,
    Delivery,
    Event,
    Label,
    Revision,
    SearchEntry,
)
from moderation.models.appeal import APPEAL_WINDOW
from moderation.privacy.erase import blank
from moderation.record.change import CHUNK, Change, changing

# A row that has any of these is on the record, and is never deleted.
KEEP_A_COMMENT = (
    *("case", "cases", "reports", "decisions", "appeals", "notes"),
    *("revisions__labels", "revisions__items"),
)
KEEP_AN_AUTHOR = ("comments", "reports", "sanctions", "notes")


def apply_retention() -> None:
    for community in Community.objects.exclude(retention_days=None):
        before = timezone.now() - timedelta(days=community.retention_days or 0)
        old = community.comments.filter(current__received_at__lt=before).filter(
            current__state=Revision.State.STORED
        )
        for ids in _chunks(old):
            with changing(community, bulk=True) as change:
                _expire(change, _fully_delivered(community, old.filter(pk__in=ids)), before)


def _chunks(comments: QuerySet[Comment]) -> Iterator[list[int]]:
    ids = [0]
    while ids := list(
        comments.filter(pk__gt=ids[-1]).order_by("pk").values_list("pk", flat=True)[:CHUNK]
    ):
        yield ids


def _fully_delivered(community: Community, comments: QuerySet[Comment]) -> QuerySet[Comment]:
    """Leave what a connection has yet to be told, and the event from which numbering goes on."""
    last = community.events.aggregate(last=Max("number"))["last"] or 0
    untaken = community.connections.aggregate(first=Min("cursor") + 1)["first"] or last
    untold = Event.objects.filter(
        Q(number__gte=last)
        | Q(number__gte=untaken, outbox__isnull=False)
        | Q(deliveries__state__in=[Delivery.State.WAITING, Delivery.State.FORBIDDEN]),
        comment=OuterRef("pk"),
    )
    return comments.exclude(Exists(untold)).exclude(status="pending")


def _expire(change: Change, comments: QuerySet[Comment], before: datetime) -> None:
    on_record = _has_any(Comment, KEEP_A_COMMENT)
    _delete(list(comments.exclude(on_record).values_list("pk", flat=True)))

    # These count in transparency reports, so they lose their text and stay.
    labelled = Label.objects.filter(revision__comment=OuterRef("pk"), withdrawn_at=None)
    done_with = (
        comments.exclude(Exists(labelled))
        .exclude(case__isnull=False, case__closed_at=None)
        .exclude(decisions__created_at__gt=min(before, change.now - APPEAL_WINDOW))
        .exclude(
            _has_any(Comment, ("revisions__items", "revisions__labels", "reports")),
            case=None,
            decision=None,
        )
    )
    if found := change.load(done_with.select_related("current", "case")):
        blank(change, found, Revision.State.EXPIRED)


def _has_any(model: type[models.Model], lookups: tuple[str, ...]) -> Q:
    """Return a condition on rows of the model: that one of these relations is not empty."""
    row = model._default_manager.filter(pk=OuterRef("pk"))
    return reduce(or_, (Q(Exists(row.filter(**{f"{name}__isnull": False}))) for name in lookups))


def _delete(ids: list[int]) -> None:
    authors = set(Comment.objects.filter(pk__in=ids).values_list("author", flat=True))
    SearchEntry.objects.filter(pk__in=ids).delete()
    Event.objects.expire(ids)
    Revision.objects.filter(comment__in=ids).delete()
    Comment.objects.filter(pk__in=ids).delete()
    Author.objects.filter(pk__in=authors, erased=False, mark="").exclude(
        _has_any(Author, KEEP_AN_AUTHOR)
    ).delete()
