"""Apply the edits of a comment: a known id that comes again with another text."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.utils import timezone

from moderation.cases.complaints import follow_complaints
from moderation.cases.lines import leave_shared_case
from moderation.cases.rank import open_case
from moderation.intake.incoming import Incoming, attached
from moderation.models import (
    Case,
    Comment,
    Event,
    Origin,
    Revision,
    Status,
    Verdict,
)
from moderation.record.change import Change
from moderation.record.text import text_key

# How far ahead of ours a platform's clock may be.
_CLOCK_SKEW = timedelta(minutes=5)


def apply_edits(
    change: Change, comment: Comment, group: list[Incoming], origin: Origin
) -> list[Revision]:
    if comment.status == Status.DELETED:
        return []
    # A batch that ends on the current text is a repeat, whatever texts it passes through.
    if _is_a_repeat(comment, group[-1]):
        group = group[-1:]
    revisions = []
    for sent in group:
        if _is_late(comment, sent):
            continue
        if sent.edited_at and sent.edited_at != comment.edited_at:
            comment.edited_at = sent.edited_at
            change.save(comment)
        if not _is_a_repeat(comment, sent):
            shared = comment.open_case
            leave_shared_case(change, comment)
            revisions.append(_edit(change, comment, sent, origin))
            if shared and not comment.open_case:
                follow_complaints(change, comment)
    return revisions


def says(comment: Comment, text: str) -> bool:
    """Whether this is the comment's current text, even if that has been sealed."""
    if comment.sealed_key is not None:
        return comment.sealed_key == text_key(comment.community_id, text)
    return comment.revision.text == text


def _is_a_repeat(comment: Comment, sent: Incoming) -> bool:
    told = attached(sent.details).get("attachments")
    is_known = told is not None and comment.revision.has_text
    return says(comment, sent.text) and not (is_known and _links(told) != _files(comment.revision))


def _files(revision: Revision) -> list[str]:
    return _links(revision.attachments)


def _links(attachments: Sequence[Mapping[str, str]] | None) -> list[str]:
    return [attachment["url"] for attachment in attachments or ()]


def _is_late(comment: Comment, sent: Incoming) -> bool:
    # A date in the future says nothing of the order, and would shut out every later edit.
    if comment.edited_at is None or comment.edited_at > timezone.now() + _CLOCK_SKEW:
        return False
    if sent.edited_at:
        return sent.edited_at < comment.edited_at
    # This platform dates its edits, so an undated old text is a retry of the first post.
    return comment.revisions.filter(number=1, text=sent.text).exists()


def _edit(change: Change, comment: Comment, sent: Incoming, origin: Origin) -> Revision:
    before = comment.revision
    revision = Revision(
        **sent.content,
        comment=comment,
        number=(before.number or 0) + 1,
        origin=origin,
        received_at=change.now,
    )
    revision.url = revision.url or before.url
    revision.facts = (before.facts or {}) | attached(sent.details) or None
    revision.save()
    comment.current, comment.score, comment.decision, comment.wave = revision, None, None, None
    comment.sealed_key = None
    comment.version += 1
    comment.is_live = True

    by_people = comment.decisions.standing().filter(by__isnull=False, is_live=True)
    judged = by_people.filter(revision__text=sent.text).select_related("revision").order_by("-pk")
    if comment.status in (Status.HELD, Status.REMOVED):
        open_case(change, comment, Case.Cause.EDIT)
        status = comment.status
    elif earlier := next((one for one in judged if _files(one.revision) == _files(revision)), None):
        # Edited back to a text that a person has judged: their word stands.
        comment.decision = earlier
        status = Status.REMOVED if earlier.verdict == Verdict.REMOVE else Status.VISIBLE
    else:
        status = Status.PENDING
    change.log(Event.Kind.EDITED, comment, status)
    return revision
