"""How far a reporter's reports count."""

from moderation.models import Report, Verdict

_RECENT_REPORTS = 100


def reporter_weight(reporter_id: int) -> float:
    """Twice the share of their reports that people upheld, starting from 1 for a newcomer."""
    reports = Report.objects.filter(reporter=reporter_id).order_by("-id")
    outcomes = reports.values_list("comment__decision__verdict", "comment__decision__by")
    verdicts = [verdict for verdict, person in outcomes[:_RECENT_REPORTS] if person]
    return 2 * (verdicts.count(Verdict.REMOVE) + 1) / (len(verdicts) + 2)
