"""Overturn a past decision."""

from django.db.models import F

from moderation.models import Decision, Member, Verdict
from moderation.review.decide import decide


def reverse(member: Member, decision: Decision, version: int) -> list[Decision]:
    """Decide the other way, on the comment and on the wave that went with it."""
    wave = Decision.objects.filter(
        batch=decision.batch, with_wave=True, comment__decision=F("pk")
    ).values_list("comment", "comment__version")
    opposite = Verdict.KEEP if decision.verdict == Verdict.REMOVE else Verdict.REMOVE
    return decide(member, {decision.comment_id: version}, opposite, wave=dict(wave))
