"""The one way to decide: for a key press, a bulk action, the API and the policy alike."""

import uuid
from collections.abc import Mapping, Sequence, Set

from moderation.appeals.answer import answer_appeals
from moderation.cases.lines import leave_shared_case
from moderation.cases.rank import close_case
from moderation.models import (
    Case,
    Comment,
    Decision,
    Event,
    Label,
    Member,
    Rule,
    Status,
    User,
    Verdict,
)
from moderation.record.change import Change, changing
from moderation.record.tallies import counted_as
from moderation.review.conflicts import conflict_over

# For each comment's id, the version that the moderator saw.
Seen = Mapping[int, int]


def decide(
    member: Member,
    seen: Seen,
    verdict: Verdict,
    *,
    rule: Rule | None = None,
    wave: Seen | None = None,
    message: str = "",
) -> list[Decision]:
    """Record a person's verdict on the comments, or raise Conflict if any has changed.

    `wave` holds near-duplicates that go along. Those that changed are left as they are.
    `message` is for whoever appealed.
    """
    wave = wave or {}
    with changing(member.community) as change:
        found = member.community.comments.filter(pk__in=[*seen, *wave]).select_related("case")
        comments = []
        for comment in change.load(found):
            version = seen[comment.pk] if comment.pk in seen else wave[comment.pk]
            rides = comment.pk in seen or not _is_appealed(comment)
            if rides and is_as_seen(comment, version, member.user):
                comments.append(comment)
            elif comment.pk in seen:
                raise conflict_over(comment, version)
        comments += change.load(_other_lines(comments))
        along = {comment.pk for comment in comments} - seen.keys()
        decisions = record_decisions(
            change, comments, verdict, by=member.user, rule=rule, along=along
        )
        answer_appeals(change, decisions, message)
        for decision in decisions:
            if _teaches(decision):
                change.save(_label(decision))
        return decisions


def is_as_seen(comment: Comment, version: int, user: User) -> bool:
    holder = comment.open_case and comment.open_case.holder_id
    return comment.version == version and holder in (None, user.pk) and not comment.erased


def record_decisions(
    change: Change,
    comments: Sequence[Comment],
    verdict: Verdict,
    *,
    by: User | None,
    rule: Rule | None = None,
    along: Set[int] = frozenset(),
) -> list[Decision]:
    """`by` is None for the policy, whose decision closes no case: a report reaches a person."""
    batch = uuid.uuid4()
    status = Status.REMOVED if verdict == Verdict.REMOVE else Status.VISIBLE
    decisions = []
    # Cases are closed first, so that only a line decided without its case has to leave it.
    for comment in sorted(comments, key=lambda comment: not _leads_a_case(comment)):
        decision = Decision(
            community_id=comment.community_id,
            comment=comment,
            revision_id=comment.current_id or 0,
            verdict=verdict,
            rule=rule,
            by=by,
            created_at=change.now,
            batch=batch,
            with_wave=comment.pk in along,
            previous_id=comment.decision_id,
            previous_status=comment.status,
        )
        if by:
            comment.version += 1
            leave_shared_case(change, comment)
            if case := comment.open_case:
                decision.case = case
                close_case(change, case)
        comment.decision = decision
        change.save(decision)
        change.log(Event.Kind.DECIDED, comment, status, by=by, decision=decision)
        for name in counted_as(decision):
            change.tally(name)
        decisions.append(decision)
    return decisions


def _is_appealed(comment: Comment) -> bool:
    return comment.open_case is not None and comment.open_case.kind == Case.Kind.APPEAL


def _leads_a_case(comment: Comment) -> bool:
    return comment.open_case is not None and comment.open_case.comment_id == comment.pk


def _other_lines(comments: list[Comment]) -> list[Comment]:
    """A case covers all of its lines."""
    cases = [c.case for c in comments if _leads_a_case(c) and c.case and c.case.line_count > 1]
    if not cases:
        return []
    lines = Comment.objects.filter(case__in=cases).exclude(pk__in=[c.pk for c in comments])
    return list(lines.select_related("case"))


def _teaches(decision: Decision) -> bool:
    """A wave counts once. A line of a split message may be harmless alone, so it does not count."""
    case = decision.case
    return not decision.with_wave and not (case and case.cause == Case.Cause.LINES)


def _label(decision: Decision) -> Label:
    # Every comment that the model flags is reviewed; which others are is anyone's guess.
    flagged = decision.case and decision.case.cause in Case.FLAGGED_BY_MODEL
    return Label(
        community_id=decision.community_id,
        revision_id=decision.revision_id,
        value=decision.verdict == Verdict.REMOVE,
        source=Label.Source.DECISION,
        by_id=decision.by_id,
        decision=decision,
        chance=1 if flagged else None,
    )
