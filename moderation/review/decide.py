"""The one way to decide: for a key press, a bulk action, the API and the policy alike."""

import uuid
from collections.abc import Mapping, Sequence

from moderation.appeals.answer import answer_appeals
from moderation.cases.lines import leave_shared_case
from moderation.cases.queue import is_meant_for
from moderation.cases.rank import close_case
from moderation.models import (
    Case,
    Comment,
    Decision,
    Event,
    Member,
    Rule,
    Status,
    User,
    Verdict,
)
from moderation.record.change import Change, changing
from moderation.record.errors import Refused
from moderation.record.tallies import count_decision, is_on_time
from moderation.review.conflicts import check_may_decide, is_as_seen
from moderation.review.learn import learn_from
from moderation.review.signals import judged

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
    removed_for: int | None = None,
    support: bool = False,
    removes_copies: bool = False,
) -> list[Decision]:
    """Record a person's verdict on the comments, or raise Conflict if any has changed.

    `wave` holds comments that go along with the one in `seen`. Those that changed are left.
    `message` is for whoever appealed. `removed_for` is the revision that a removal is for, if
    not the one that the case is about. `support` sends the authors the message of support.
    With `removes_copies`, the policy removes exact copies of the text from now on.
    """
    wave = wave or {}
    with changing(member.community) as change:
        found = member.community.comments.filter(pk__in=[*seen, *wave]).order_by("pk")
        comments = change.load(found.select_related("case", "decision", "current"))
        if not (read := [comment for comment in comments if comment.pk in seen]):
            return []
        chances = _take_up_teaching_cases(change, read)
        for comment in read:
            check_may_decide(member, comment, seen[comment.pk])
        copies = [
            comment
            for comment in comments
            if comment.pk not in seen
            and is_as_seen(comment, wave[comment.pk], member.user)
            and is_meant_for(member, comment.open_case)
            and not _is_appealed(comment)
        ]
        cases = {comment.pk: _case_on_its_text(comment) for comment in read}
        decisions = _decide_with_lines(change, member, read, copies, verdict, rule, message)
        for decision in decisions:
            if not decision.with_wave:
                case = cases[decision.comment_id]
                # It was loaded with the comment, which saves `judged` a query.
                decision.revision = decision.comment.revision
                _note_what_it_is_for(decision, removed_for or (case.revision_id if case else None))
                decision.removes_copies = removes_copies and verdict == Verdict.REMOVE
                learn_from(change, decision, case, chances)
                if support:
                    _send_support(change, decision)
        judged.send(Decision, change=change, comments=read, by=member.user)
        return decisions


def remove_unread(change: Change, member: Member, comments: list[Comment]) -> list[Decision]:
    """Remove comments that nobody read one by one, whoever holds their cases. None is labelled."""
    return _decide_with_lines(change, member, [], comments, Verdict.REMOVE, None, "")


def record_decisions(
    change: Change,
    comments: Sequence[Comment],
    verdict: Verdict,
    *,
    by: User | None,
    rule: Rule | None = None,
    leads: Mapping[int, int] | None = None,
) -> list[Decision]:
    """Record the verdict on each comment, and set its status.

    `by` is None for the policy, whose decision closes no case: a report reaches a person.
    `leads` gives, for each comment that was not judged by itself, the one that it went with.
    """
    batch, leads = uuid.uuid4(), leads or {}
    decisions = []
    # Cases are closed first, so that only a line decided without its case has to leave it.
    for comment in sorted(comments, key=lambda comment: not _leads_a_case(comment)):
        previous, lead = comment.decision, leads.get(comment.pk)
        confirms = previous is not None and previous.verdict == verdict
        decision = Decision(
            community_id=comment.community_id,
            comment=comment,
            revision_id=comment.current_id or 0,
            verdict=verdict,
            rule=rule or (previous.rule if previous and confirms else None),
            by=by,
            created_at=change.now,
            batch=batch,
            with_wave=lead is not None,
            lead_id=None if lead == comment.pk else lead,
            is_live=comment.is_live,
            previous=previous,
            previous_status=comment.status,
        )
        if by:
            comment.version += 1
            leave_shared_case(change, comment)
            if case := comment.open_case:
                decision.case, decision.on_time = case, is_on_time(change, case)
                if case.holder_id == by.pk and case.claimed_at and lead is None:
                    decision.handling_seconds = (change.now - case.claimed_at).total_seconds()
                close_case(change, case)
        comment.decision = decision
        change.save(decision)
        status = Status.REMOVED if verdict == Verdict.REMOVE and comment.is_live else Status.VISIBLE
        change.log(Event.Kind.DECIDED, comment, status, by=by, decision=decision)
        count_decision(change, decision)
        decisions.append(decision)
    return decisions


def _decide_with_lines(
    change: Change,
    member: Member,
    read: list[Comment],
    unread: list[Comment],
    verdict: Verdict,
    rule: Rule | None,
    message: str,
) -> list[Decision]:
    """Decide the comments and the other lines of their cases, and answer their appeals."""
    comments = read + unread
    leads = {comment.pk: comments[0].pk for comment in unread}
    lead_of_case = {
        comment.case_id: leads.get(comment.pk, comment.pk)
        for comment in comments
        if _leads_a_case(comment) and comment.case and comment.case.line_count > 1
    }
    lines = Comment.objects.filter(case__in=list(lead_of_case), erased=False)
    for line in change.load(lines.select_related("case")) if lead_of_case else []:
        if line not in comments:
            comments.append(line)
            leads[line.pk] = lead_of_case[line.case_id]
    decisions = record_decisions(change, comments, verdict, by=member.user, rule=rule, leads=leads)
    answer_appeals(change, decisions, message)
    return decisions


def _take_up_teaching_cases(
    change: Change, comments: list[Comment]
) -> dict[int | None, float | None]:
    """Make each open teaching case its comment's case, or close it if the comment has one.

    Return the chance with which each revision was drawn.
    """
    cases = list(Case.objects.filter(comment__in=comments, kind=Case.Kind.TEACHING))
    for case in cases:
        comment = change.comment(case.comment_id or 0)
        if case.is_open and (comment.open_case or comment.current_id != case.revision_id):
            close_case(change, case)
        elif case.is_open:
            comment.case = change.case(case)
    return {case.revision_id: case.chance for case in cases}


def _is_appealed(comment: Comment) -> bool:
    return comment.open_case is not None and comment.open_case.kind == Case.Kind.APPEAL


def _leads_a_case(comment: Comment) -> bool:
    return comment.open_case is not None and comment.open_case.comment_id == comment.pk


def _case_on_its_text(comment: Comment) -> Case | None:
    """Return its own open case, or the one that a decision on its current text closed."""
    if _leads_a_case(comment):
        return comment.case
    earlier = comment.decision.with_previous() if comment.decision else ()
    return next((decision.case for decision in earlier if decision.case), None)


def _note_what_it_is_for(decision: Decision, revision_id: int | None) -> None:
    if decision.verdict == Verdict.REMOVE and revision_id not in (None, decision.revision_id):
        decision.removed_for = decision.comment.revisions.filter(pk=revision_id or 0).first()


def _send_support(change: Change, decision: Decision) -> None:
    if decision.verdict != Verdict.KEEP:
        raise Refused("Support is sent with Keep.", "support")
    if not decision.is_live:
        raise Refused("The platform does not know this comment, so nothing can be sent.", "support")
    details = {"message": change.community.support_message}
    change.log(
        Event.Kind.SUPPORTED, decision.comment, by=decision.by, decision=decision, details=details
    )
