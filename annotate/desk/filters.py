"""Narrow a community's comments, for the list and for the desk alike."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from ml.scores import LIKELY
from moderation.cases.queue import open_cases
from moderation.cases.stranded import nobody_can_take
from moderation.models import Author, Comment, Community, Report
from moderation.models.case import has_category
from moderation.models.search import searchable

POLICY = "policy"
# A queue of one author's or thread's cases, or of a search, holds this many of the newest.
_NEWEST_MATCHES = 500
_FEW = 100


@dataclass(frozen=True)
class Filters:
    q: str = ""
    everything: bool = False
    reason: str = ""
    category: str = ""
    score: float | None = None
    author: str = ""
    thread: str = ""
    channel: str = ""
    language: str = ""
    team: int | None = None
    escalated: bool = False
    stranded: bool = False
    # A user's id, or POLICY.
    decided_by: str = ""

    @property
    def waiting_only(self) -> bool:
        return not (self.everything or self.decided_by or self.q)

    def comments(self, community: Community) -> QuerySet[Comment]:
        """Return the matching comments, newest first."""
        comments = community.comments.filter(self._on_comments(community), erased=False)
        if self.escalated:
            comments = comments.filter(case__escalated=True)
        if self.team:
            comments = comments.filter(case__team=self.team)
        if self.stranded:
            stranded = open_cases(community).filter(nobody_can_take(community))
            comments = comments.filter(case__in=stranded)
        if not self.q:
            # An account is listed once it has had a case.
            return comments.exclude(is_account=True, case=None).order_by("-pk")
        # In the index's own order, so that a common word costs no more than a rare one.
        matches = comments.filter(search__words__has_all=searchable(community.pk, self.q))
        return matches.order_by("-search__pk")

    def cases(self, community: Community) -> Q:
        """Return a condition on open cases."""
        if self.q or self.author or self.thread:
            waiting = self.comments(community).filter(case__isnull=False, case__closed_at=None)
            return Q(pk__in=waiting.values("case")[:_NEWEST_MATCHES])
        found = Q(escalated=True) if self.escalated else Q()
        if self.team:
            found &= Q(team=self.team)
        if self.stranded:
            found &= nobody_can_take(community)
        if self.category:
            found &= has_category(self.category)
        if self.score is not None:
            found &= Q(score__gte=self.score)
        return found & self._placed("comment__") & self._reported(community, "comment")

    def _on_comments(self, community: Community) -> Q:
        found = self._placed() & self._reported(community, "pk")
        if self.category:
            found &= Q(**{f"score__categories__{self.category}__gte": LIKELY})
        if self.score is not None:
            found &= Q(score__value__gte=self.score)
        if self.author:
            author = Author.objects.filter(community=community, external_id=self.author).first()
            found &= Q(author=author) if author else Q(pk__in=[])
        if self.thread:
            found &= Q(thread=self.thread)
        if self.decided_by:
            by = None if self.decided_by == POLICY else int(self.decided_by)
            found &= Q(decision__isnull=False, decision__by=by)
            found &= _among("pk", community.decisions.filter(by=by))
        return found

    def _placed(self, path: str = "") -> Q:
        wanted = {"channel__iexact": self.channel, "score__language": self.language}
        return Q(**{path + name: value for name, value in wanted.items() if value})

    def _reported(self, community: Community, comment: str) -> Q:
        if not self.reason:
            return Q()
        reports = Report.objects.standing().filter(
            reason__community=community, reason__slug=self.reason
        )
        return _among(comment, reports) or Q(Exists(reports.filter(comment=OuterRef(comment))))


def _among(field: str, rows: QuerySet) -> Q:
    """Name the rows' comments if they are few, or the database would walk all to find them."""
    ids = list(rows.values_list("comment", flat=True)[:_FEW])
    return Q(**{f"{field}__in": ids}) if len(ids) < _FEW else Q()
