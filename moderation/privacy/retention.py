"""Delete old texts, and old comments that are on no record, so that a busy site levels off."""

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
    Decision,
    Delivery,
    Event,
    Revision,
    SearchEntry,
    Status,
    Verdict,
)
from moderation.models.appeal import APPEAL_WINDOW
from moderation.privacy.blank import blank
from moderation.record.change import CHUNK, Change, changing
from moderation.record.locks import writing

# A row that has any of these is on the record, and is never deleted.
KEEP_A_COMMENT = (
    *("case", "cases", "reports", "decisions", "appeals", "notes", "evidence"),
    *("revisions__labels", "revisions__items", "revisions__hits"),
)
KEEP_AN_AUTHOR = ("comments", "reports", "sanctions", "notes")


def apply_retention() -> None:
    for community in Community.objects.exclude(retention_days=None):
        before = timezone.now() - timedelta(days=community.retention_days or 0)
        old = community.comments.filter(current__received_at__lt=before, erased=False)
        unneeded = old.exclude(_has_any(Comment, KEEP_A_COMMENT)).exclude(status=Status.PENDING)
        for ids in _chunks(unneeded):
            with writing(community.pk, bulk=True):
                _delete(_fully_delivered(community, unneeded.filter(pk__in=ids)))
        expired = _expired(community, before)
        for ids in _chunks(expired):
            with changing(community, bulk=True) as change:
                _expire(change, expired.filter(pk__in=ids))
        answered = community.appeals.filter(answered_at__lt=before - APPEAL_WINDOW)
        answered.exclude(text="").update(text="", message="")


def _chunks(rows: QuerySet) -> Iterator[list[int]]:
    ids = [0]
    while ids := list(
        rows.filter(pk__gt=ids[-1]).order_by("pk").values_list("pk", flat=True)[:CHUNK]
    ):
        yield ids


def _fully_delivered(community: Community, comments: QuerySet[Comment]) -> QuerySet[Comment]:
    """Leave out those with an event that a connection still needs, or that numbering does."""
    last = community.events.aggregate(last=Max("number"))["last"] or 0
    untaken = community.connections.aggregate(first=Min("cursor") + 1)["first"] or last
    untold = Event.objects.filter(
        Q(number__gte=last)
        | Q(number__gte=untaken, outbox__isnull=False)
        | Q(deliveries__state__in=Delivery.OPEN),
        comment=OuterRef("pk"),
    )
    return comments.exclude(Exists(untold))


def _expired(community: Community, before: datetime) -> QuerySet[Revision]:
    """Return the old texts. One that people still need is kept one appeal window more.

    An urgent case keeps its text for as long as it waits.
    """
    recent = Decision.objects.standing().filter(
        comment=OuterRef("comment"), created_at__gt=timezone.now() - APPEAL_WINDOW
    )
    can_be_appealed = Exists(
        recent.filter(Q(verdict=Verdict.REMOVE, is_live=True) | Q(comment__reports__isnull=False))
    )
    waits = Q(comment__case__isnull=False, comment__case__closed_at=None) | Q(
        comment__status=Status.PENDING
    )
    old = Revision.objects.filter(
        comment__community=community, state=Revision.State.STORED, received_at__lt=before
    )
    is_urgent = Q(comment__case__closed_at=None, comment__case__urgent_since__isnull=False)
    return old.exclude(is_urgent).exclude(
        waits | can_be_appealed, received_at__gte=before - APPEAL_WINDOW
    )


def _expire(change: Change, revisions: QuerySet[Revision]) -> None:
    authors = Author.objects.filter(pk__in=set(revisions.values_list("comment__author", flat=True)))
    blank(change, revisions, Revision.State.EXPIRED)
    written = Revision.objects.filter(comment__author=OuterRef("pk"), state=Revision.State.STORED)
    authors.exclude(Exists(written)).update(profile=None)


def _has_any(model: type[models.Model], lookups: tuple[str, ...]) -> Q:
    """Return a condition on rows of the model: that one of these relations is not empty."""
    row = model._default_manager.filter(pk=OuterRef("pk"))
    return reduce(or_, (Q(Exists(row.filter(**{f"{name}__isnull": False}))) for name in lookups))


def _delete(comments: QuerySet[Comment]) -> None:
    ids = list(comments.values_list("pk", flat=True))
    authors = set(Comment.objects.filter(pk__in=ids).values_list("author", flat=True))
    SearchEntry.objects.filter(pk__in=ids).delete()
    Event.objects.expire(ids)
    Revision.objects.filter(comment__in=ids).delete()
    Comment.objects.filter(pk__in=ids).delete()
    Author.objects.filter(pk__in=authors, erased=False, mark="").exclude(
        _has_any(Author, KEEP_AN_AUTHOR)
    ).delete()
