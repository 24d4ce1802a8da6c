"""Erase a person, or one comment that was never on the platform."""

from django.db.models import F, Q, QuerySet

from moderation.appeals.answer import end_appeals
from moderation.intake.authors import pseudonym
from moderation.models import (
    Appeal,
    Author,
    Comment,
    Community,
    Delivery,
    Event,
    Evidence,
    Origin,
    Revision,
    Status,
)
from moderation.privacy.blank import BLANK_REPORT, blank, untrain
from moderation.privacy.evidence.preserve import evidence_naming, preserve, seal
from moderation.privacy.scrub import ask_for_a_scrub
from moderation.privacy.signals import erasing
from moderation.record.admin_log import Actor, Area, log
from moderation.record.change import CHUNK, Change, changing
from moderation.reports.pasted import pasted_copies

# To a transaction. Each takes a dozen queries.
_PRESERVED_AT_ONCE = 20


def erase_author(community: Community, external_id: str, *, by: Actor = None) -> list[Evidence]:
    """Remove a person's name and all that they wrote, and return the evidence that they are in.

    If cut short, asking again finishes it.
    """
    people = community.authors.filter(external_id=external_id)
    # First, as they are found by the person's own texts.
    copies = {id for person in people for id in pasted_copies(person)}
    uploads = community.comments.filter(
        current__origin=Origin.UPLOAD, current__metadata__author=external_id
    )
    copies.update(uploads.values_list("pk", flat=True))
    kept = [one for id in sorted(copies) for one in erase_comment(community, id, by=by)]
    while True:
        with changing(community, bulk=True) as change:
            if not (author := people.all().first()):
                break
            left = author.comments.filter(erased=False)
            # The urgent ones first, while what their author wrote around them is still there.
            if ids := _ids(_urgent(left), _PRESERVED_AT_ONCE) or _ids(left, CHUNK):
                _erase_comments(change, ids)
            else:
                _erase_name(change, author)
                log(community, by, Area.ERASURES, f"Erased person no. {author.pk}")
    erased = community.authors.filter(external_id=pseudonym(community, external_id))
    return [*kept, *evidence_naming(community, set(erased.values_list("pk", flat=True)))]


def erase_comment(community: Community, comment_id: int, *, by: Actor = None) -> list[Evidence]:
    """Erase its text, and return the evidence that holds it."""
    with changing(community) as change:
        if community.comments.filter(pk=comment_id, erased=False).exists():
            _erase_comments(change, [comment_id])
            ask_for_a_scrub(change)
            log(community, by, Area.ERASURES, f"Erased comment no. {comment_id}")
    return list(community.evidence.filter(comment=comment_id))


def _ids(comments: QuerySet[Comment], count: int) -> list[int]:
    return list(comments.values_list("pk", flat=True)[:count])


def _urgent(comments: QuerySet[Comment]) -> QuerySet[Comment]:
    return comments.filter(
        case__comment=F("pk"), case__closed_at=None, case__urgent_since__isnull=False
    )


def _erase_comments(change: Change, ids: list[int]) -> None:
    stored = Comment.objects.filter(pk__in=ids, current__state=Revision.State.STORED)
    urgent = change.load(_urgent(stored).select_related("current", "case"))
    for comment in urgent:
        preserve(change, comment)
    for comment in urgent:
        seal(change, comment)
    revisions = Revision.objects.filter(comment__in=ids).exclude(state=Revision.State.SEALED)
    untrain(change, revisions)
    blank(change, revisions.exclude(comment__in=urgent), Revision.State.ERASED)
    for comment in map(change.comment, ids):
        comment.erased, comment.score, comment.decision = True, None, None
        if comment.sealed_key and not comment.evidence.exists():
            comment.sealed_key = None
        change.log(Event.Kind.ERASED, comment, Status.DELETED)


def _erase_name(change: Change, author: Author) -> None:
    # What a reporter knows of a threat is evidence too.
    told = author.reports.standing().exclude(note="").values("comment")
    for comment in _urgent(change.community.comments.filter(pk__in=told)):
        preserve(change, comment)
    erasing.send(Author, person=author)
    author.notes.all().delete()
    author.reports.update(**BLANK_REPORT)
    appeals = Appeal.objects.filter(
        Q(sanction__author=author)
        | Q(report__reporter=author)
        | Q(comment__author=author, report=None)
    )
    end_appeals(change, appeals, Appeal.Outcome.LAPSED)
    appeals.update(text="", message="")
    # Nothing more can be sent about them without their id.
    author.sanctions.update(reason="", has_ended=True)
    Delivery.objects.filter(
        Q(event__sanction__author=author)
        | Q(event__comment__author=author, event__comment__is_account=True),
        connection__community=change.community,
    ).delete()
    ask_for_a_scrub(change)
    tombstone = pseudonym(change.community, author.external_id)
    # Someone who came back and is erased again already has one.
    change.community.authors.filter(external_id=tombstone).update(
        external_id=pseudonym(change.community, f"erased {author.pk}")
    )
    author.external_id, author.erased, author.profile, author.mark = tombstone, True, None, ""
    author.save()
