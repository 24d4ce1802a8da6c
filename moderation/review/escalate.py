"""Hand a case to a team, or to the admins."""

from moderation.cases.claims import release, set_aside
from moderation.cases.queue import is_meant_for, why_not_theirs, with_its_wave
from moderation.cases.rank import open_case, route
from moderation.models import Case, Comment, Event, Member
from moderation.record.change import changing
from moderation.record.errors import Conflict
from moderation.record.text import storable
from moderation.review.conflicts import conflict_over, is_as_seen


def escalate(member: Member, case_id: int, version: int, note: str, team: int | None = None) -> int:
    """Escalate the case with the rest of its wave, and return how many cases that is."""
    with changing(member.community) as change:
        shown = member.community.cases.get(pk=case_id)
        subject = shown.subject
        if not shown.is_open or not is_as_seen(subject, version, member.user):
            raise conflict_over(subject, version)
        if not is_meant_for(member, shown):
            raise Conflict(why_not_theirs(member, shown), cause="routed")
        if team and not member.community.teams.filter(pk=team, retired=False).exists():
            raise Conflict("That team has been deleted.", cause="changed")
        if shown.is_teaching:
            comment = change.comment(subject.pk)
            shown = open_case(change, comment, Case.Cause.SPOT_CHECK)
            change.write()
            release(member)
        cases = list(with_its_wave(member, shown).select_related("comment", "sanction"))
        for case in cases:
            route(change, case, team)
            case.subject.version += 1
            change.save(case.subject)
            change.log(Event.Kind.ESCALATED, case.comment, by=member.user, sanction=case.sanction)
        if note:
            notes = subject.notes if isinstance(subject, Comment) else subject.author.notes
            notes.create(by=member.user, text=storable(note))
        set_aside(member, [case.pk for case in cases])
        return len(cases)
