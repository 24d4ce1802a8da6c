"""How many reports there are, and how far each reporter's count."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Subquery

from moderation.models import Decision, Report, Verdict

_RECENT_REPORTS = 100


def reporter_weight(reporter_id: int) -> float:
    """Return twice the share of their reports that people upheld: 1 for a newcomer."""
    last_verdict = Decision.objects.standing().answering().reverse().values("verdict")[:1]
    reports = Report.objects.standing().filter(reporter=reporter_id).order_by("-id")
    verdicts = list(
        filter(None, reports.values_list(Subquery(last_verdict), flat=True)[:_RECENT_REPORTS])
    )
    return 2 * (verdicts.count(Verdict.REMOVE) + 1) / (len(verdicts) + 2)


def report_counts(comment_ids: Iterable[int]) -> Counter[int]:
    """Count each comment's reports. One address that gives one reason counts once."""
    reports = Report.objects.standing().filter(comment__in=list(comment_ids))
    return Counter(id for id, *_ in reports.values_list("comment", "reporter", "reason").distinct())
