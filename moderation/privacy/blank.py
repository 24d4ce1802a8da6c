"""Delete the text of revisions, and all that was written about them."""

from django.db.models import Q, QuerySet

from moderation.cases.complaints import drop_case, follow_complaints
from moderation.cases.lines import leave_shared_case
from moderation.models import (
    Appeal,
    Comment,
    Community,
    Label,
    Note,
    Report,
    Revision,
    ScoringJob,
    SearchEntry,
    Wording,
)
from moderation.models.scoring import Fingerprint
from moderation.record.change import Change

BLANK_REPORT = {"note": "", "email": "", "mail_due": False}


def blank(change: Change, revisions: QuerySet[Revision], why: Revision.State) -> None:
    """Blank the revisions. A case or an appeal on a comment that has no text left is closed.

    Neither is if the text is only sealed, as someone can still judge it.
    """
    if not (comment_of := dict(revisions.values_list("pk", "comment"))):
        return
    ids, comment_ids = list(comment_of), set(comment_of.values())
    blanked = {"state": why, "text": "", "url": "", "metadata": None, "facts": None}
    Revision.objects.filter(pk__in=ids).update(**blanked)
    Label.objects.filter(revision__in=ids, withdrawn_at=None).update(withdrawn_at=change.now)
    ScoringJob.objects.filter(revision__in=ids).delete()
    Fingerprint.objects.filter(revision__in=ids).delete()
    Wording.objects.filter(
        Q(decision__revision__in=ids) | Q(decision__removed_for__in=ids),
        decision__comment__in=comment_ids,
    ).delete()
    Report.objects.filter(revision__in=ids).update(**BLANK_REPORT)
    # Notes and appeals may quote them.
    Note.objects.filter(comment__in=comment_ids).delete()
    comments = change.load(
        Comment.objects.filter(pk__in=comment_ids).select_related("current", "case")
    )
    emptied = [comment for comment in comments if comment.current_id in comment_of]
    appeals = Appeal.objects.filter(comment__in=comment_ids)
    gone = [] if why == Revision.State.SEALED else emptied
    appeals.waiting().filter(comment__in=gone).update(
        outcome=Appeal.Outcome.LAPSED, answered_at=change.now
    )
    appeals.exclude(answered_at=None).update(text="", message="")
    for comment in emptied:
        # The change may have loaded it before.
        vars(comment.revision).update(blanked)
        comment.wave = None
        comment.version += 1
        change.save(comment)
        leave_shared_case(change, comment)
    SearchEntry.index(emptied)
    for comment in comments:
        if comment.open_case and comment in gone:
            drop_case(change, comment.open_case)
        elif comment.open_case:
            follow_complaints(change, comment)


def untrain(change: Change, revisions: QuerySet[Revision]) -> None:
    """Have the model retrained, if a version has learned from any of these."""
    newest = change.community.versions.order_by("-number").values("created_at")[:1]
    if Label.objects.filter(revision__in=revisions, created_at__lt=newest).exists():
        Community.objects.filter(pk=change.community.pk).update(training_text_erased_at=change.now)
