"""Delete old comments that nothing needs, so that a busy site's database levels off."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db import models
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from moderation.actions.change import CHUNK, Change, changing
from moderation.actions.delete import blank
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


def apply_retention() -> None:
    for community in Community.objects.exclude(retention_days=None):
        before = timezone.now() - timedelta(days=community.retention_days or 0)
        old = community.comments.filter(current__received_at__lt=before).exclude(current__text="")
        for ids in _chunks(old):
            with changing(community, bulk=True) as change:
                _expire(change, _all_told(community, old.filter(pk__in=ids)), before)


def _chunks(comments: QuerySet[Comment]) -> Iterator[list[int]]:
    ids = [0]
    while ids := list(
        comments.filter(pk__gt=ids[-1]).order_by("pk").values_list("pk", flat=True)[:CHUNK]
    ):
        yield ids


def _all_told(community: Community, comments: QuerySet[Comment]) -> QuerySet[Comment]:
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
    on_record = (
        _protected(Comment) | _protected(Revision, through="__comment") | Q(case__isnull=False)
    )
    _delete(list(comments.exclude(on_record).values_list("pk", flat=True)))

    # These count in transparency reports, so they lose their text and stay.
    labelled = Label.objects.filter(revision__comment=OuterRef("pk"), withdrawn_at=None)
    done_with = (
        comments.exclude(Exists(labelled))
        .exclude(case__isnull=False, case__closed_at=None)
        .exclude(decisions__created_at__gt=min(before, change.now - APPEAL_WINDOW))
        .exclude(_protected(Revision, through="__comment"), case=None, decision=None)
    )
    if found := change.load(done_with.select_related("current", "case")):
        blank(change, found)


def _protected(model: type[models.Model], through: str = "") -> Q:
    """Whether anything that must not be lost, in any app, refers to such a row."""
    found = Q(pk=None)
    for relation in model._meta.related_objects:
        if relation.on_delete is models.PROTECT and relation.related_model not in (Event, Revision):
            referring = {relation.field.name + through: OuterRef("pk")}
            found |= Q(Exists(relation.related_model._base_manager.filter(**referring)))
    return found


def _delete(ids: list[int]) -> None:
    authors = set(Comment.objects.filter(pk__in=ids).values_list("author", flat=True))
    SearchEntry.objects.filter(pk__in=ids).delete()
    Event.objects.expire(ids)
    Revision.objects.filter(comment__in=ids).delete()
    Comment.objects.filter(pk__in=ids).delete()
    Author.objects.filter(pk__in=authors, erased=False, mark="").exclude(
        _protected(Author)
    ).delete()
