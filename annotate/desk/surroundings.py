"""A comment's parent, its neighbours in the thread, and its author's record."""

from __future__ import annotations

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from moderation.models import Author, Comment, Status

_RECORD = 200
_RECENT = 3


@dataclass(frozen=True)
class Surroundings:
    parent: Comment | None
    # The comment among its neighbours; empty if it has none.
    thread: list[Comment]
    # Of the author's latest comments.
    posts: int
    removals: int
    recent: list[Comment]

    @property
    def is_capped(self) -> bool:
        return self.posts >= _RECORD


def with_text() -> QuerySet[Comment]:
    return Comment.objects.select_related("current", "score", "author")


def surroundings(here: Comment) -> Surroundings:
    # Ids first: building a wide query costs more than running it, so there is only one.
    ids = Comment.objects.filter(community=here.community_id, erased=False).values_list(
        "pk", flat=True
    )
    parent = list(ids.filter(external_id=here.parent)) if here.parent else []
    thread = _thread(ids.filter(thread=here.thread), here) if here.thread else []
    theirs = Comment.objects.filter(author=here.author_id, erased=False, is_account=False).order_by(
        "-pk"
    )
    record = dict(theirs.values_list("pk", "status")[:_RECORD]) if here.author_id else {}
    recent = [id for id in record if id != here.pk][:_RECENT]
    found = with_text().in_bulk({*parent, *thread, *recent} - {here.pk}) | {here.pk: here}
    return Surroundings(
        parent=found[parent[0]] if parent else None,
        thread=[found[id] for id in thread] if len(thread) > 1 else [],
        posts=len(record),
        removals=sum(status == Status.REMOVED for status in record.values()),
        recent=[found[id] for id in recent],
    )


def _thread(ids: QuerySet[Comment, int], here: Comment) -> list[int]:
    at = here.created_at
    before = ids.filter(Q(created_at__lt=at) | Q(pk__lt=here.pk), created_at__lte=at)
    after = ids.filter(Q(created_at__gt=at) | Q(pk__gt=here.pk), created_at__gte=at)
    earlier = list(before.order_by("-created_at", "-pk")[:3])
    return [*earlier[::-1], here.pk, *after.order_by("created_at", "pk")[:2]]


def recent_comments(author: Author) -> QuerySet[Comment]:
    theirs = with_text().filter(author=author, erased=False, is_account=False)
    return theirs.order_by("-pk")[: 2 * _RECENT]
