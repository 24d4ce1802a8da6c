"""What the API answers, as typed dictionaries. The OpenAPI schema is made from these types."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict, cast

from moderation.appeals.outcomes import statement_links
from moderation.models import Comment, Event, Sanction
from moderation.reports.reporters import report_counts
from moderation.web.private_links import private_link

StatusName = Literal["pending", "visible", "held", "removed", "deleted"]


class CaseState(TypedDict):
    id: int
    state: Literal["open", "closed"]


class CommentAnswer(TypedDict):
    id: str
    text: str
    revision: int
    status: StatusName
    score: float | None
    categories: dict[str, float] | None
    rules: dict[str, float] | None
    model: str | None
    language: str | None
    checked: bool
    attachments: list[dict[str, str]]
    # Set if the text is the name and bio of the author with this id.
    account: str | None
    reports: int
    case: CaseState | None
    statement_url: str | None


class ReportAnswer(TypedDict):
    id: int
    comment: CommentAnswer
    reason: str
    receipt_url: str


class ScoreAnswer(TypedDict):
    score: float
    flagged: bool
    categories: dict[str, float]
    rules: dict[str, float]
    language: str | None
    checked: bool


class ScoresAnswer(TypedDict):
    results: list[ScoreAnswer]


class EventAnswer(TypedDict):
    number: int
    kind: str
    comment: str
    # Set if it is about the name and bio of the author with this id.
    account: str | None
    revision: int
    status: StatusName
    by: Literal["moderator", "policy", "platform"]
    # Only on a decision.
    verdict: Literal["keep", "remove"] | None
    rule: int | None
    # On "supported": the community's message of support, to pass on to the author.
    support: str | None
    statement_url: str | None
    at: datetime


class SanctionAnswer(TypedDict):
    number: int
    kind: Literal["sanctioned", "lifted"]
    author: str
    sanction: str
    reason: str
    until: datetime | None
    statement_url: str
    at: datetime


class EventsAnswer(TypedDict):
    results: list[EventAnswer | SanctionAnswer]
    next: int


class AppealedSanction(TypedDict):
    author: str
    kind: str
    reason: str
    until: datetime | None


class AutomationHit(TypedDict):
    name: str
    on: str


class CaseAnswer(TypedDict):
    id: int
    version: int
    # One of these two.
    comment: CommentAnswer | None
    sanction: AppealedSanction | None
    # What was flagged or reported, if that is not the comment's text.
    flagged_text: str | None
    lines: list[CommentAnswer]
    kind: str
    cause: str
    automations: list[AutomationHit]
    # What those who appealed wrote.
    appeals: list[str]
    urgent: bool
    team: str | None
    claimed_until: datetime | None


class ListedCase(TypedDict):
    id: int
    version: int
    # One of these two.
    comment: CommentAnswer | None
    sanction: AppealedSanction | None
    kind: str
    cause: str
    urgent: bool
    escalated: bool
    team: str | None
    claimed_by: str | None
    opened_at: datetime
    closed_at: datetime | None


class CasesAnswer(TypedDict):
    results: list[ListedCase]
    # None on the last page.
    next: int | None


class ImposedAnswer(AppealedSanction):
    id: int
    # How many of their comments were removed with it.
    removed: int
    statement_url: str


class PreservedAnswer(TypedDict):
    comment: str
    reason: str
    until: datetime


class ErasureAnswer(TypedDict):
    preserved: list[PreservedAnswer]


class DecisionAnswer(TypedDict):
    id: int
    verdict: Literal["keep", "remove"]
    # None for an appeal against a sanction.
    comment: str | None
    status: StatusName | None


class Problem(TypedDict):
    index: int | None
    field: str | None
    message: str


class BadInputAnswer(TypedDict):
    detail: str
    errors: list[Problem]


class ErrorAnswer(TypedDict):
    detail: str


class ConflictAnswer(TypedDict):
    detail: str
    cause: str
    by: str | None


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
