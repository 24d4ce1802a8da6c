"""Release evidence, which erases it."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from moderation.models import Evidence, Revision, Verdict
from moderation.privacy.blank import blank
from moderation.privacy.scrub import ask_for_a_scrub
from moderation.record.admin_log import ITSELF, Actor, Area, log
from moderation.record.change import changing

_TIME_TO_THINK_AGAIN = timedelta(days=1)


def release_evidence(evidence: Evidence, by: Actor, only_if: Q | None = None) -> None:
    with changing(evidence.community) as change:
        if not Evidence.objects.filter(only_if or Q(), pk=evidence.pk).delete()[0]:
            return
        log(change.community, by, Area.EVIDENCE, f"Released and erased evidence no. {evidence.pk}")
        comment = change.comment(evidence.comment_id)
        if not comment.evidence.exists():
            sealed = comment.revisions.filter(state=Revision.State.SEALED)
            blank(change, sealed, Revision.State.ERASED)
            # Nothing can bring an erased comment's text back, so it needs no hash.
            comment.sealed_key = None if comment.erased else comment.sealed_key
            change.save(comment)
        ask_for_a_scrub(change)


def release_due_evidence() -> None:
    """Release what has reached its end, or was only preserved for an alarm that proved false.

    Nothing is released while its case waits.
    """
    now = timezone.now()
    false_alarm = Q(
        by=None,
        comment__decision__verdict=Verdict.KEEP,
        comment__decision__created_at__lt=now - _TIME_TO_THINK_AGAIN,
    )
    decided = Q(comment__case=None) | Q(comment__case__closed_at__isnull=False)
    due = (Q(until__lte=now) | false_alarm) & decided
    for evidence in Evidence.objects.filter(due).select_related("community").defer("case_file"):
        release_evidence(evidence, ITSELF, due)
