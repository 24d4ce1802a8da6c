"""Hand a case to the admins."""

from moderation.cases.claims import release, set_aside
from moderation.cases.queue import with_its_wave
from moderation.cases.rank import open_case
from moderation.models import Case, Comment, Event, Member
from moderation.record.change import changing
from moderation.record.text import storable
from moderation.review.conflicts import conflict_over, is_as_seen


def escalate(member: Member, case_id: int, version: int, note: str) -> int:
    """Escalate the case with the rest of its wave, and return how many cases that is."""
    with changing(member.community) as change:
        shown = member.community.cases.get(pk=case_id)
        subject = shown.subject
        if not shown.is_open or not is_as_seen(subject, version, member.user):
            raise conflict_over(subject, version)
        if shown.is_teaching:
            comment = change.comment(subject.pk)
            shown = open_case(change, comment, Case.Cause.SPOT_CHECK)
            change.write()
            release(member)
        cases = list(with_its_wave(member, shown).select_related("comment", "sanction"))
        for case in cases:
            case.escalated, case.claimed_by, case.claimed_until = True, None, None
            case.subject.version += 1
            change.save(case, case.subject)
            change.log(Event.Kind.ESCALATED, case.comment, by=member.user, sanction=case.sanction)
        if note:
            notes = subject.notes if isinstance(subject, Comment) else subject.author.notes
            notes.create(by=member.user, text=storable(note))
        set_aside(member, [case.pk for case in cases])
        return len(cases)
