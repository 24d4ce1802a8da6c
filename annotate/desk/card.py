"""All that the desk shows about one comment."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from annotate.desk.surroundings import Surroundings, surroundings, with_text
from annotate.desk.waves import Variant, variants
from moderation.appeals.outcomes import waiting_appeals
from moderation.models import Appeal, Comment, Member, Note, Report, Revision
from moderation.reports.file import BURST, BURST_WINDOW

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
        return list(with_text().filter(case=case).order_by("created_at", "pk"))

    @cached_property
    def reports(self) -> list[Report]:
        reports = Report.objects.filter(comment__in=[line.pk for line in self.lines])
        return list(reports.select_related("reporter", "reason").order_by("-pk")[:_REPORTS])

    @cached_property
    def reasons(self) -> list[tuple[str, int]]:
        return Counter(report.reason.title for report in self.reports).most_common()

    @cached_property
    def is_burst(self) -> bool:
        times = [report.created_at for report in self.reports]
        return any(a - b <= BURST_WINDOW for a, b in zip(times, times[BURST - 1 :], strict=False))

    @cached_property
    def shown_reports(self) -> list[Report]:
        """Those with a note first. Of a pile of reports, only a few are worth the space."""
        return sorted(self.reports, key=lambda report: not report.note)[: 2 * BURST]

    @cached_property
    def other_reported_texts(self) -> list[Revision]:
        """What reporters saw, where that is not what stands now."""
        ids = {r.revision_id for r in self.reports} - {line.current_id for line in self.lines}
        return list(Revision.objects.filter(pk__in=ids).order_by("-pk")[:_EDITS]) if ids else []

    @cached_property
    def edits(self) -> list[tuple[Revision, Revision]]:
        """Pairs of (after, before), the latest first."""
        if self.comment.revision.number == 1:
            return []
        numbered = self.comment.revisions.exclude(number=None).order_by("-number")
        return list(pairwise(numbered[: _EDITS + 1]))

    @cached_property
    def appeals(self) -> list[Appeal]:
        return waiting_appeals(self.comment.open_case)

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

    @property
    def colleague(self) -> str | None:
        """The name of someone else who holds the case."""
        case = self.comment.open_case
        if case and case.holder_id not in (None, self.member.user_id) and case.claimed_by:
            return case.claimed_by.username
        return None
