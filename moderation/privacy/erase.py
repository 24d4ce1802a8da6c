"""Erase a person, or one comment that was never on the platform."""

from django.db.models import Q

from moderation.appeals.answer import end_appeals
from moderation.intake.authors import pseudonym
from moderation.models import (
    Appeal,
    Author,
    Community,
    Delivery,
    Event,
    Label,
    Origin,
    Revision,
    Status,
)
from moderation.privacy.blank import BLANK_REPORT, blank
from moderation.privacy.signals import erasing
from moderation.record.change import CHUNK, Change, changing
from moderation.record.wake import wake
from moderation.reports.pasted import pasted_copies


def erase_author(community: Community, external_id: str) -> None:
    """Remove a person's name and all that they wrote. If cut short, asking again finishes it."""
    people = community.authors.filter(external_id=external_id)
    # First, as they are found by the person's own texts.
    for person in people:
        for comment_id in pasted_copies(person):
            erase_comment(community, comment_id)
    uploads = community.comments.filter(
        current__origin=Origin.UPLOAD, current__metadata__author=external_id
    )
    for comment_id in list(uploads.values_list("pk", flat=True)):
        erase_comment(community, comment_id)
    while True:
        with changing(community, bulk=True) as change:
            if not (author := people.all().first()):
                return
            left = author.comments.filter(erased=False).values_list("pk", flat=True)
            if ids := list(left[:CHUNK]):
                _erase_comments(change, ids)
            else:
                _erase_name(change, author)


def erase_comment(community: Community, comment_id: int) -> None:
    with changing(community) as change:
        if community.comments.filter(pk=comment_id, erased=False).exists():
            _erase_comments(change, [comment_id])
            _ask_for_a_scrub(change)


def _erase_comments(change: Change, ids: list[int]) -> None:
    revisions = Revision.objects.filter(comment__in=ids)
    newest = change.community.versions.order_by("-number").values("created_at")[:1]
    if Label.objects.filter(revision__in=revisions, created_at__lt=newest).exists():
        Community.objects.filter(pk=change.community.pk).update(training_text_erased_at=change.now)
    blank(change, revisions, Revision.State.ERASED)
    for comment in map(change.comment, ids):
        comment.erased, comment.score, comment.decision = True, None, None
        change.log(Event.Kind.ERASED, comment, Status.DELETED)


def _erase_name(change: Change, author: Author) -> None:
    erasing.send(Author, person=author)
    author.notes.all().delete()
    author.reports.update(**BLANK_REPORT)
    appeals = Appeal.objects.filter(Q(sanction__author=author) | Q(report__reporter=author))
    end_appeals(change, appeals, Appeal.Outcome.LAPSED)
    appeals.update(text="", message="")
    # Nothing more can be sent about them without their id.
    author.sanctions.update(reason="", has_ended=True)
    Delivery.objects.filter(
        connection__community=change.community, event__sanction__author=author
    ).delete()
    _ask_for_a_scrub(change)
    tombstone = pseudonym(change.community, author.external_id)
    # Someone who came back and is erased again already has one.
    change.community.authors.filter(external_id=tombstone).update(
        external_id=pseudonym(change.community, f"erased {author.pk}")
    )
    author.external_id, author.erased, author.profile, author.mark = tombstone, True, None, ""
    author.save()


def _ask_for_a_scrub(change: Change) -> None:
    Community.objects.filter(pk=change.community.pk).update(erased_at=change.now)
    wake("moderation.tasks.scrub")
