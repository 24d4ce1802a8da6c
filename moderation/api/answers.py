"""What the API answers, as typed dictionaries. The OpenAPI schema is made from these types."""

from datetime import datetime
from typing import Literal, TypedDict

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
