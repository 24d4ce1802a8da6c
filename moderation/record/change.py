"""One transaction's changes to the record: the new state, its events and the outbox rows."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

from django.db import connection, models
from django.utils import timezone

from moderation.models import (
    Appeal,
    Case,
    Comment,
    Community,
    Decision,
    Event,
    Hit,
    Label,
    Outbox,
    Sanction,
    Score,
    Status,
    Tally,
    Wording,
)
from moderation.record.locks import writing
from moderation.record.rows import insert, upsert
from moderation.record.wake import wake

# Rows to a transaction in bulk work. With more, a moderator would feel the wait.
CHUNK = 200

# What a change can write, in the order in which they refer to each other.
_MODELS = (Score, Hit, Case, Decision, Label, Wording, Appeal, Sanction, Comment)


class Change:
    """Collects what an action does, and writes it in a few statements whatever its size."""

    def __init__(self, community: Community) -> None:
        self.community = community
        self.now = timezone.now()
        self._rows: dict[type[models.Model], dict[int, models.Model]] = {m: {} for m in _MODELS}
        self._comments: dict[int, Comment] = {}
        self._cases: dict[int, Case] = {}
        self._events: list[Event] = []
        self._tallies: Counter[tuple[date, str]] = Counter()

    def load(self, comments: Iterable[Comment]) -> list[Comment]:
        """Keep one object for each comment and case, so that no change to one is lost."""
        loaded = [self._comments.setdefault(comment.pk, comment) for comment in comments]
        for comment in loaded:
            if comment.case_id and comment.case:
                comment.case = self.case(comment.case)
        return loaded

    def case(self, case: Case) -> Case:
        return self._cases.setdefault(case.pk, case)

    def comment(self, comment_id: int) -> Comment:
        if comment_id not in self._comments:
            self.load([self.community.comments.select_related("case").get(pk=comment_id)])
        return self._comments[comment_id]

    def save(self, *rows: models.Model) -> None:
        """Write every field of these rows at the end. Each is new, or was read in this change."""
        for row in rows:
            if type(row) not in self._rows:
                raise TypeError(f"A Change cannot save a {type(row).__name__}.")
            self._rows[type(row)][id(row)] = row

    def log(
        self, kind: Event.Kind, comment: Comment | None = None, status: str = "", **fields: Any
    ) -> None:
        """Append an event. This is the only way to change a comment's status."""
        event = Event(community_id=self.community.pk, kind=kind, created_at=self.now, **fields)
        self._events.append(event)
        if comment:
            event.comment, event.revision_id = comment, comment.current_id
            before = comment.status
            # "Deleted" is final.
            if status and before != Status.DELETED:
                comment.status = status
            if comment.status != before or event.decision:
                event.status = comment.status
            self.save(comment)

    def tally(self, name: str, count: int = 1, when: datetime | None = None) -> None:
        self._tallies[timezone.localdate(when or self.now), name] += count
        if name in ("opened", "closed"):
            self._tallies[Tally.WAITING] += count if name == "opened" else -count

    def write(self) -> None:
        """Write what has been collected. An action calls this before it queries what it changed."""
        for model, rows in self._rows.items():
            if not rows:
                continue
            _write_rows(model, list(rows.values()))
            self._cases |= {row.pk: row for row in rows.values() if isinstance(row, Case)}
            rows.clear()
        if self._events:
            self._write_events()
            self._events.clear()
        if self._tallies:
            self._write_tallies()
            self._tallies.clear()

    def _write_events(self) -> None:
        numbers = Event.objects.filter(community=self.community).values_list("number", flat=True)
        last = numbers.order_by("-number").first() or 0
        for number, event in enumerate(
            self._events, max(last + 1, self.community.first_event_number)
        ):
            event.number = number
        insert(self._events)
        if news := [Outbox(event_id=e.pk) for e in self._events if _goes_to_the_outbox(e)]:
            insert(news)
            if self.community.connections.exists():
                wake("moderation.tasks.deliver")

    def _write_tallies(self) -> None:
        # The ORM's upsert can set a count but not add to one.
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO moderation_tally (community_id, day, name, count)"
                " VALUES (%s, %s, %s, %s) ON CONFLICT (community_id, day, name)"
                " DO UPDATE SET count = moderation_tally.count + excluded.count",
                [(self.community.pk, *key, count) for key, count in self._tallies.items()],
            )


@contextmanager
def changing(community: Community, *, bulk: bool = False) -> Iterator[Change]:
    with writing(community.pk, bulk=bulk):
        change = Change(community)
        yield change
        change.write()


def _goes_to_the_outbox(event: Event) -> bool:
    """Whether the platform is told of the event."""
    if event.comment:
        is_news = event.decision is not None or not event.comment.is_account
        return bool(event.status) and event.comment.is_live and is_news
    return event.kind in (Event.Kind.SANCTIONED, Event.Kind.LIFTED)


def _write_rows(model: type[models.Model], rows: list[models.Model]) -> None:
    # An upsert, as bulk_update() takes ten times as long.
    fields = {field.name for field in model._meta.concrete_fields if not field.primary_key}
    upsert([row for row in rows if row.pk], fields)
    insert(row for row in rows if not row.pk)
