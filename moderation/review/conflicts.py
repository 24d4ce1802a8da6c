"""Refuse an action on something that changed after it was shown, and say who or what changed it."""

from moderation.cases.queue import is_meant_for, why_not_theirs
from moderation.models import Comment, Event, Member, Sanction, User, Verdict
from moderation.record.errors import Conflict

_EXPLANATIONS = {
    Event.Kind.EDITED: "The author edited this comment.",
    Event.Kind.DELETED: "The platform deleted this comment.",
    Event.Kind.ERASED: "This comment's text was erased.",
    Event.Kind.REPORTED: "A report that you have not seen has come in on this comment.",
    Event.Kind.APPEALED: "An appeal has come in on this comment.",
    Event.Kind.ESCALATED: "{by} escalated this case.",
    Event.Kind.UNDONE: "{by} undid a decision on this comment.",
    Event.Kind.DECIDED: "{by} already {decided} this comment.",
}


def is_as_seen(subject: Comment | Sanction, version: int, user: User) -> bool:
    holder = subject.open_case and subject.open_case.holder_id
    # An erased comment that still has a case has been preserved.
    is_erased = isinstance(subject, Comment) and subject.erased and not subject.open_case
    return subject.version == version and holder in (None, user.pk) and not is_erased


def check_may_decide(member: Member, subject: Comment | Sanction, version: int) -> None:
    if not is_as_seen(subject, version, member.user):
        raise conflict_over(subject, version)
    if why := why_not_theirs(member, case := subject.open_case):
        raise Conflict(why, cause="own" if is_meant_for(member, case) else "routed")


def conflict_over(subject: Comment | Sanction, version: int) -> Conflict:
    case = subject.open_case
    if subject.version == version and case and case.holder_id and case.claimed_by:
        name = case.claimed_by.username
        return Conflict(f"{name} is reviewing this case.", cause="claimed", by=name)
    if isinstance(subject, Comment):
        events = subject.events.filter(kind__in=_EXPLANATIONS).exclude(
            kind=Event.Kind.DECIDED, by=None
        )
    elif case:
        events = subject.community.events.filter(
            comment=None, sanction=subject, kind=Event.Kind.ESCALATED
        )
    else:
        return Conflict("That appeal is over already.", cause="answered")
    if not (event := events.select_related("by", "decision").order_by("number").last()):
        return Conflict("This case has changed since it was shown.", cause="changed")
    by = event.by.username if event.by else None
    removed = event.decision and event.decision.verdict == Verdict.REMOVE
    explanation = _EXPLANATIONS[Event.Kind(event.kind)].format(
        by=by, decided="removed" if removed else "kept"
    )
    return Conflict(explanation, cause=event.kind, by=by)
