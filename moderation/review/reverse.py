"""Overturn a past decision."""

from django.db.models import F

from moderation.models import Decision, Member, Verdict
from moderation.review.decide import decide


def reverse(member: Member, decision: Decision, version: int) -> list[Decision]:
    """Decide the other way, on the comment and on those that went with it and are unchanged."""
    along = Decision.objects.filter(
        batch=decision.batch, lead=decision.comment_id, comment__decision=F("pk")
    )
    wave = dict(along.values_list("comment", "comment__version"))
    opposite = Verdict.KEEP if decision.verdict == Verdict.REMOVE else Verdict.REMOVE
    return decide(member, {decision.comment_id: version}, opposite, wave=wave)
