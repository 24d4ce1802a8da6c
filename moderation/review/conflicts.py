"""Say who or what changed a comment under a moderator."""

from moderation.models import Comment, Event, Verdict
from moderation.record.errors import Conflict

_STORIES = {
    Event.Kind.EDITED: "The author edited this comment.",
    Event.Kind.DELETED: "The platform deleted this comment.",
    Event.Kind.ERASED: "This comment's author was erased.",
    Event.Kind.APPEALED: "An appeal has come in on this comment.",
    Event.Kind.UNDONE: "{by} undid a decision on this comment.",
    Event.Kind.DECIDED: "{by} already {decided} this comment.",
}


def conflict_over(comment: Comment, version: int) -> Conflict:
    case = comment.open_case
    if comment.version == version and case and case.holder_id and case.claimed_by:
        name = case.claimed_by.username
        return Conflict(f"{name} is reviewing this case.", cause="claimed", by=name)

    events = comment.events.filter(kind__in=_STORIES).exclude(kind=Event.Kind.DECIDED, by=None)
    if not (event := events.select_related("by", "decision").order_by("number").last()):
        return Conflict("This case has changed since it was shown.", cause="changed")
    by = event.by.username if event.by else None
    removed = event.decision and event.decision.verdict == Verdict.REMOVE
    story = _STORIES[Event.Kind(event.kind)].format(by=by, decided="removed" if removed else "kept")
    return Conflict(story, cause=event.kind, by=by)
