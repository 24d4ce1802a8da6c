"""Hand a case to the admins."""

from moderation.cases.claims import set_aside
from moderation.models import Event, Member, Note
from moderation.record.change import changing
from moderation.record.text import storable
from moderation.review.conflicts import conflict_over
from moderation.review.decide import is_as_seen


def escalate(member: Member, case_id: int, version: int, note: str) -> None:
    """Hand the case to the community's admins."""
    with changing(member.community) as change:
        comment = member.community.cases.get(pk=case_id).comment
        if not is_as_seen(comment, version, member.user) or not (case := comment.open_case):
            raise conflict_over(comment, version)
        if note:
            Note.objects.create(comment=comment, by=member.user, text=storable(note))
        case.escalated, case.claimed_by, case.claimed_until = True, None, None
        change.save(case)
        change.log(Event.Kind.ESCALATED, comment, by=member.user)
        set_aside(member, [case])
