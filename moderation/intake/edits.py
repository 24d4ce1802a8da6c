"""A known id comes again with another text."""

from moderation.cases.lines import leave_shared_case
from moderation.cases.rank import open_case
from moderation.intake.incoming import Incoming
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


def apply_edits(
    change: Change, comment: Comment, group: list[Incoming], origin: Origin
) -> list[Revision]:
    if comment.status == Status.DELETED:
        return []
    # A batch that ends on the current text is a repeat, whatever texts it passes through.
    if group[-1].text == comment.revision.text:
        group = group[-1:]
    revisions = []
    for sent in group:
        if _is_late(comment, sent):
            continue
        if sent.edited_at and sent.edited_at != comment.edited_at:
            comment.edited_at = sent.edited_at
            change.save(comment)
        if sent.text != comment.revision.text:
            leave_shared_case(change, comment)
            revisions.append(_edit(change, comment, sent, origin))
    return revisions


def _is_late(comment: Comment, sent: Incoming) -> bool:
    if comment.edited_at is None:
        return False
    if sent.edited_at:
        return sent.edited_at < comment.edited_at
    # This platform dates its edits, so an undated old text is a retry of the first post.
    return comment.revisions.filter(number=1, text=sent.text).exists()


def _edit(change: Change, comment: Comment, sent: Incoming, origin: Origin) -> Revision:
    before = comment.revision
    revision = sent.as_revision(
        comment=comment, number=(before.number or 0) + 1, origin=origin, received_at=change.now
    )
    revision.url, revision.facts = revision.url or before.url, before.facts
    revision.save()
    comment.current, comment.score, comment.decision, comment.wave = revision, None, None, None
    comment.version += 1

    by_people = comment.decisions.filter(by__isnull=False, undone_at=None)
    if comment.status in (Status.HELD, Status.REMOVED):
        open_case(change, comment, Case.Cause.EDIT)
        status = comment.status
    elif earlier := by_people.filter(revision__text=sent.text).last():
        # Edited back to a text that a person has judged: their word stands.
        comment.decision = earlier
        status = Status.REMOVED if earlier.verdict == Verdict.REMOVE else Status.VISIBLE
    else:
        status = Status.PENDING
    change.log(Event.Kind.EDITED, comment, status)
    return revision
