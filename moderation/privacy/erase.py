"""Erase a person."""

from moderation.cases.lines import leave_shared_case
from moderation.cases.rank import close_case
from moderation.intake.authors import pseudonym
from moderation.models import (
    Appeal,
    Author,
    Comment,
    Community,
    Event,
    Fingerprint,
    Label,
    Note,
    Report,
    Revision,
    SanctionAppeal,
    ScoringJob,
    SearchEntry,
    Status,
)
from moderation.privacy.signals import erasing
from moderation.record.change import CHUNK, Change, changing
from moderation.record.wake import wake

_BLANK_REPORT = {"note": "", "email": "", "mail_due": False}


def erase_author(community: Community, external_id: str) -> None:
    """Remove a person's name and all that they wrote. If cut short, asking again finishes it."""
    while True:
        with changing(community, bulk=True) as change:
            if not (author := community.authors.filter(external_id=external_id).first()):
                return
            left = author.comments.filter(erased=False).select_related("current", "case")
            if comments := change.load(left[:CHUNK]):
                _erase_comments(change, comments)
            else:
                _erase_name(change, author)


def blank(change: Change, comments: list[Comment], why: Revision.State) -> None:
    """Delete the comments' texts, and all that was written about them."""
    revisions = Revision.objects.filter(comment__in=comments)
    revisions.update(state=why, text="", url="", metadata=None, facts=None)
    labels = Label.objects.filter(revision__in=revisions, withdrawn_at=None)
    if labels.filter(split=Label.Split.TRAINING).exists():
        Community.objects.filter(pk=change.community.pk).update(training_text_erased_at=change.now)
    labels.update(withdrawn_at=change.now)
    ScoringJob.objects.filter(revision__in=revisions).delete()
    Fingerprint.objects.filter(revision__in=revisions).delete()
    # Others' notes may quote them.
    Note.objects.filter(comment__in=comments).delete()
    Report.objects.filter(comment__in=comments).update(**_BLANK_REPORT)
    Appeal.objects.filter(comment__in=comments).update(text="", message="")
    for comment in comments:
        comment.revision.text = ""
    SearchEntry.index(comments)


def _erase_comments(change: Change, comments: list[Comment]) -> None:
    blank(change, comments, Revision.State.ERASED)
    for comment in comments:
        leave_shared_case(change, comment)
        if case := comment.open_case:
            close_case(change, case)
        comment.erased, comment.score, comment.decision, comment.wave = True, None, None, None
        comment.version += 1
        change.log(Event.Kind.ERASED, comment, Status.DELETED)


def _erase_name(change: Change, author: Author) -> None:
    erasing.send(Author, person=author)
    author.notes.all().delete()
    author.sanctions.update(reason="")
    appeals = SanctionAppeal.objects.filter(sanction__author=author)
    appeals.filter(answered_at=None).delete()
    appeals.update(text="", message="")
    author.reports.update(**_BLANK_REPORT)
    Appeal.objects.filter(report__reporter=author).update(text="", message="")
    Community.objects.filter(pk=author.community_id).update(erased_at=change.now)
    wake("moderation.tasks.scrub")
    tombstone = pseudonym(change.community, author.external_id)
    # Someone who came back and is erased again already has one.
    change.community.authors.filter(external_id=tombstone).update(
        external_id=pseudonym(change.community, f"erased {author.pk}")
    )
    author.external_id, author.erased, author.profile, author.mark = tombstone, True, None, ""
    author.save()
