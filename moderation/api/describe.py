"""Describe comments, events and sanctions as the API and webhooks give them."""

from collections.abc import Sequence
from typing import Any, cast

from moderation.api.answers import (
    AppealedSanction,
    CommentAnswer,
    EventAnswer,
    SanctionAnswer,
    StatusName,
)
from moderation.appeals.outcomes import statement_links
from moderation.models import Comment, Event, Sanction
from moderation.reports.reporters import report_counts
from moderation.web.private_links import private_link


def comment_answers(comments: Sequence[Comment]) -> list[CommentAnswer]:
    """Describe the comments, which should come with `current`, `score` and `case`."""
    counts = report_counts(comment.pk for comment in comments)
    links = statement_links(c.pk for c in comments if c.status in ("removed", "deleted"))
    return [_comment_answer(c, counts[c.pk], links.get(c.pk)) for c in comments]


def event_answer(event: Event) -> EventAnswer | SanctionAnswer:
    if sanction := event.sanction:
        return SanctionAnswer(
            number=event.number,
            kind="lifted" if event.kind == Event.Kind.LIFTED else "sanctioned",
            author=sanction.author.external_id,
            sanction=sanction.kind,
            reason=sanction.reason,
            until=sanction.until,
            statement_url=private_link("sanction-statement", sanction.pk),
            at=event.created_at,
        )
    assert event.comment
    assert event.revision
    decision = event.decision if event.kind == Event.Kind.DECIDED else None
    by_policy = event.kind in (Event.Kind.SCORED, Event.Kind.DECIDED)
    return {
        "number": event.number,
        "kind": event.kind,
        "comment": event.comment.external_id,
        "account": _account(event.comment),
        "revision": event.revision.number or 0,
        "status": cast(StatusName, event.status),
        "by": "moderator" if event.by_id else "policy" if by_policy else "platform",
        "verdict": cast(Any, decision and decision.verdict),
        "rule": decision.rule.number if decision and decision.rule else None,
        "support": event.support,
        "statement_url": _statement_link(event),
        "at": event.created_at,
    }


def _account(comment: Comment) -> str | None:
    return comment.author.external_id if comment.is_account and comment.author else None


def _statement_link(event: Event) -> str | None:
    if event.status != "removed" or not event.comment_id:
        return None
    if event.kind == Event.Kind.DECIDED and event.decision_id:
        return private_link("statement", event.decision_id)
    return statement_links([event.comment_id]).get(event.comment_id)


def _comment_answer(comment: Comment, reports: int, statement: str | None) -> CommentAnswer:
    revision = comment.revision
    score = comment.score if comment.score_id else None
    case = comment.case if comment.case_id else None
    return {
        "id": comment.external_id,
        "text": revision.text,
        "revision": revision.number or 0,
        "status": cast(StatusName, comment.status),
        "score": score.value if score else None,
        "categories": score.categories if score else None,
        "rules": (score.rules or {}) if score else None,
        "model": score.model if score else None,
        "language": (score.language or None) if score else None,
        "checked": bool(score) and comment.is_checked,
        "attachments": revision.attachments or [],
        "account": _account(comment),
        "reports": reports,
        "case": {"id": case.pk, "state": "open" if case.is_open else "closed"} if case else None,
        "statement_url": statement,
    }


def sanction_answer(sanction: Sanction) -> AppealedSanction:
    return {
        "author": sanction.author.external_id,
        "kind": sanction.kind,
        "reason": sanction.reason,
        "until": sanction.until,
    }
