"""All that the desk shows about one comment."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from annotate.desk.surroundings import Surroundings, surroundings, with_text
from annotate.desk.waves import Variant, variants
from moderation.models import (
    Appeal,
    Case,
    Comment,
    Evidence,
    Hit,
    Member,
    Note,
    Report,
    Revision,
    Sanction,
)
from moderation.models.automation import acting_hits
from moderation.privacy.evidence.preserve import readable_evidence
from moderation.reports.bursts import BURST, BURST_WINDOW

_REPORTS = 1000
_EDITS = 5


@dataclass(frozen=True)
class Card:
    comment: Comment
    member: Member

    @cached_property
    def lines(self) -> list[Comment]:
        """The comments that a decision here covers, in the order in which they were written."""
        case = self.comment.open_case
        if not case or case.line_count == 1 or case.comment_id != self.comment.pk:
            return [self.comment]
        return list(with_text().filter(case=case, erased=False).order_by("created_at", "pk"))

    @cached_property
    def reports(self) -> list[Report]:
        reports = Report.objects.standing().filter(comment__in=[line.pk for line in self.lines])
        return list(reports.select_related("reporter", "reason").order_by("-pk")[:_REPORTS])

    @cached_property
    def reasons(self) -> list[tuple[str, int]]:
        """How many reporters gave each reason."""
        given = {(r.comment_id, r.reporter_id, r.reason.title) for r in self.reports}
        return Counter(sorted(title for *_, title in given)).most_common()

    @property
    def report_count(self) -> int:
        return sum(count for _, count in self.reasons)

    @cached_property
    def is_burst(self) -> bool:
        times = sorted({r.reporter_id: r.created_at for r in self.reports}.values(), reverse=True)
        return any(a - b <= BURST_WINDOW for a, b in zip(times, times[BURST - 1 :], strict=False))

    @cached_property
    def shown_reports(self) -> list[Report]:
        """The few that are worth the space: urgent ones first, then those with a note."""
        return sorted(self.reports, key=lambda report: (not report.reason.urgent, not report.note))[
            : 2 * BURST
        ]

    @cached_property
    def other_texts(self) -> list[Revision]:
        """What was flagged or reported, where that is not the text now. The case's own is first."""
        flagged = case.revision_id if (case := self.comment.open_case) else None
        ids = {flagged, *(report.revision_id for report in self.reports)}
        current = {line.current_id for line in self.lines}
        if not (others := [id for id in ids - current if id]):
            return []
        found = Revision.objects.filter(pk__in=others, state=Revision.State.STORED)
        return sorted(found, key=lambda revision: (revision.pk != flagged, -revision.pk))[:_EDITS]

    @cached_property
    def sanctions(self) -> list[Sanction]:
        """The author's warnings, mutes and bans that stand."""
        theirs = Sanction.objects.filter(author=self.comment.author_id, undone_at=None)
        made = (
            theirs.exclude(kind=Sanction.Kind.REMOVE_ALL).order_by("-pk")
            if self.comment.author_id
            else []
        )
        return [one for one in made if one.stands]

    @cached_property
    def edits(self) -> list[tuple[Revision, Revision]]:
        """Pairs of (after, before), the latest first."""
        if self.comment.revision.number == 1:
            return []
        numbered = (
            self.comment.revisions.filter(state=Revision.State.STORED)
            .exclude(number=None)
            .order_by("-number")
        )
        return list(pairwise(numbered[: _EDITS + 1]))

    @cached_property
    def appeals(self) -> list[Appeal]:
        if not (case := self.comment.open_case) or case.kind != Case.Kind.APPEAL:
            return []
        return list(Appeal.objects.on(case).select_related("against__by", "against__rule"))

    @cached_property
    def hits(self) -> list[Hit]:
        """The automations that acted on what is shown."""
        case = self.comment.open_case
        texts = {case.revision_id if case else None, *(line.current_id for line in self.lines)}
        return list(acting_hits().filter(revision__in=texts))

    @cached_property
    def evidence(self) -> list[Evidence]:
        if self.comment.revision.has_text:
            return []
        return list(readable_evidence(self.member, self.comment))

    @property
    def can_be_supported(self) -> bool:
        return self.comment.is_live and not (self.comment.erased or self.comment.is_account)

    @cached_property
    def notes(self) -> list[Note]:
        return list(self.comment.notes.select_related("by").order_by("pk"))

    @cached_property
    def surroundings(self) -> Surroundings:
        return surroundings(self.comment)

    @cached_property
    def variants(self) -> list[Variant]:
        return (
            variants(self.comment, self.member) if len(self.lines) == 1 and not self.appeals else []
        )

    @property
    def copies(self) -> int:
        return sum(len(variant.seen) for variant in self.variants)


def colleague_on(case: Case | None, member: Member) -> str | None:
    """Return the name of someone else who holds the case."""
    if case and case.holder_id not in (None, member.user_id) and case.claimed_by:
        return case.claimed_by.username
    return None
