"""One comment with its context, as plain data that outlasts the rows that it was read from."""

from datetime import UTC, datetime
from typing import Any

from django.db.models import QuerySet

from moderation.models import Author, Comment, Report, Revision

_NEIGHBOURS = 10
_BY_THE_AUTHOR = 20
_REPORTS = 1000


def case_file(comment: Comment, now: datetime) -> tuple[dict[str, Any], set[int]]:
    """Return the file, and the ids of the authors and reporters who are in it."""
    stored = comment.community.comments.filter(current__state=Revision.State.STORED)
    others = stored.exclude(pk=comment.pk).select_related("current", "author")
    lines = list(others.filter(case=comment.case_id).order_by("pk")) if comment.case_id else []
    thread = _thread(others, comment)
    theirs = others.filter(author=comment.author_id or 0).order_by("-pk")[:_BY_THE_AUTHOR]
    reports = Report.objects.filter(comment__in=[comment, *lines]).order_by("pk")
    reports = reports.select_related("reporter", "reason")[:_REPORTS]
    texts = comment.revisions.filter(state=Revision.State.STORED).order_by("pk")
    file = {
        "community": comment.community.name,
        "made_at": _time(now),
        "id": comment.external_id,
        "author": _person(comment.author),
        "profile": comment.author.profile if comment.author else None,
        "channel": comment.channel,
        "thread": comment.thread,
        "status": comment.status,
        "created_at": _time(comment.created_at),
        "revisions": [
            {
                "number": one.number,
                "received_at": _time(one.received_at),
                **{name: getattr(one, name) for name in ("text", "url", "attachments", "metadata")},
            }
            for one in texts
        ],
        "other_lines": list(map(_brief, lines)),
        "reports": [
            {
                "reporter": _person(one.reporter),
                "reason": one.reason.title,
                "note": one.note,
                "at": _time(one.created_at),
                "withdrawn_at": _time(one.withdrawn_at),
            }
            for one in reports
        ],
        "notes": [
            {"by": one.by.username, "text": one.text, "at": _time(one.created_at)}
            for one in comment.notes.select_related("by").order_by("pk")
        ],
        "decisions": [
            {
                "by": one.by.username if one.by else "the policy",
                "verdict": one.verdict,
                "at": _time(one.created_at),
                "undone_at": _time(one.undone_at),
            }
            for one in comment.decisions.select_related("by").order_by("pk")
        ],
        "appeals": [
            {"text": one.text, "at": _time(one.created_at)}
            for one in comment.appeals.order_by("pk")
        ],
        "around_it": list(map(_brief, thread)),
        "by_the_author": list(map(_brief, theirs)),
    }
    people = {one.author_id for one in [comment, *thread]} | {one.reporter_id for one in reports}
    return file, {id for id in people if id}


def _thread(others: QuerySet[Comment], comment: Comment) -> list[Comment]:
    """Return its parent and its neighbours, in the order in which they were written."""
    found = set(others.filter(external_id=comment.parent))
    if comment.thread:
        same, at = others.filter(thread=comment.thread), comment.created_at
        found.update(same.filter(created_at__lte=at).order_by("-created_at")[:_NEIGHBOURS])
        found.update(same.filter(created_at__gt=at).order_by("created_at")[:_NEIGHBOURS])
    return sorted(found, key=lambda one: (one.created_at, one.pk))


def _brief(comment: Comment) -> dict[str, Any]:
    return {
        "id": comment.external_id,
        "author": _person(comment.author),
        "text": comment.revision.text,
        "attachments": comment.revision.attachments,
        "at": _time(comment.created_at),
    }


def _person(author: Author | None) -> str | None:
    return author.name if author else None


def _time(at: datetime | None) -> str | None:
    return at.astimezone(UTC).isoformat(timespec="seconds") if at else None
