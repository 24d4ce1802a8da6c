"""A period's figures for a transparency report."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull
from django.utils import timezone

from moderation.models import (
    Appeal,
    Case,
    Community,
    Decision,
    Report,
    Sanction,
    SanctionAppeal,
    Verdict,
)


class Figure(NamedTuple):
    section: str
    item: str
    measure: str
    # None where there was nothing to take it of.
    value: float | None


def transparency(community: Community, first: date, last: date) -> list[Figure]:
    """Both days are included. Outcomes are as they stand today."""
    start, end = (
        timezone.make_aware(datetime.combine(d, t))
        for d, t in [(first, time.min), (last, time.max)]
    )
    period = Q(created_at__range=(start, end))
    decisions = community.decisions.filter(period, undone_at=None)
    appeals = community.appeals.filter(period).select_related("against", "answer")
    return [
        *_reports(Report.objects.filter(period, reason__community=community)),
        *_actions(decisions),
        *_sanctions(community.sanctions.filter(period)),
        *_appeals("Authors, on a comment", list(appeals.filter(report=None))),
        *_appeals(
            "Authors, on a sanction",
            list(SanctionAppeal.objects.filter(period, sanction__community=community)),
        ),
        *_appeals("Reporters", list(appeals.exclude(report=None))),
        *_tools(decisions),
    ]


def _reports(reports: QuerySet[Report]) -> Iterator[Figure]:
    by_people = Decision.objects.filter(comment=OuterRef("comment"), undone_at=None).exclude(
        by=None
    )
    answers = by_people.filter(
        Q(created_at__gte=OuterRef("created_at")) | Q(revision=OuterRef("revision"))
    )
    rows = reports.values_list(
        "reason__title",
        "created_at",
        Subquery(answers.order_by("-pk").values("verdict")[:1]),
        Subquery(answers.order_by("pk").values("created_at")[:1]),
    )
    verdicts: dict[str, Counter[str | None]] = defaultdict(Counter, {"All": Counter()})
    waits: dict[str, list[timedelta]] = defaultdict(list)
    for title, reported_at, verdict, decided_at in rows.iterator():
        for item in {"All", title}:
            verdicts[item][verdict] += 1
            waits[item] += [max(decided_at - reported_at, timedelta(0))] if decided_at else []
    for item, counts in verdicts.items():
        measures = {
            "Received": counts.total(),
            "Led to removal": counts[Verdict.REMOVE],
            "Rejected": counts[Verdict.KEEP],
            "Undecided": counts[None],
            "Median hours to decide": _median_hours(waits[item]),
        }
        yield from (Figure("Reports, by reason", item, *pair) for pair in measures.items())


def _actions(decisions: QuerySet[Decision]) -> Iterator[Figure]:
    reported = Report.objects.filter(
        comment=OuterRef("comment"), created_at__lte=OuterRef("created_at")
    )
    # To turn an appeal down is not to remove a second time.
    removals = decisions.filter(verdict=Verdict.REMOVE).exclude(previous_status="removed")
    groups = removals.values_list("rule__title", IsNull(F("by"), True), Exists(reported)).annotate(
        Count("pk")
    )
    by_rule: dict[str, Counter[str]] = defaultdict(Counter, {"All": Counter()})
    for title, is_automatic, was_reported, count in groups.order_by("rule__title"):
        for item in {"All", title or "No rule cited"}:
            by_rule[item][
                "automatic" if is_automatic else "reported" if was_reported else "own"
            ] += count
    for item, counts in by_rule.items():
        measures = {
            "Removals": counts.total(),
            "By a person, after a report": counts["reported"],
            "By a person, on own initiative": counts["own"],
            "Automatic": counts["automatic"],
            "Automatic, %": _percent(counts["automatic"], counts.total()),
        }
        yield from (Figure("Removals, by rule", item, *pair) for pair in measures.items())


def _sanctions(sanctions: QuerySet[Sanction]) -> Iterator[Figure]:
    for kind in Sanction.Kind:
        made = sanctions.filter(kind=kind)
        measures = {"Made": made.count(), "Undone": made.exclude(undone_at=None).count()}
        yield from (Figure("Sanctions on authors", kind.label, *pair) for pair in measures.items())


def _appeals(item: str, appeals: Sequence[Appeal | SanctionAppeal]) -> Iterator[Figure]:
    waits = [appeal.answered_at - appeal.created_at for appeal in appeals if appeal.answered_at]
    upheld = sum(appeal.is_upheld for appeal in appeals)
    measures = {
        "Received": len(appeals),
        "Decision reversed": upheld,
        "Turned down": len(waits) - upheld,
        "Undecided": len(appeals) - len(waits),
        "Median hours to decide": _median_hours(waits),
    }
    return (Figure("Appeals", item, *pair) for pair in measures.items())


def _tools(decisions: QuerySet[Decision]) -> Iterator[Figure]:
    kept_later = Decision.objects.filter(
        comment=OuterRef("comment"),
        revision=OuterRef("revision"),
        verdict=Verdict.KEEP,
        undone_at=None,
    )
    flags = decisions.filter(case__cause__in=Case.FLAGGED_BY_MODEL, case__kind=Case.Kind.FLAG)
    automatic = decisions.filter(by=None)
    for item, uses, wrong in [
        ("Flagging for review", flags, flags.filter(verdict=Verdict.KEEP)),
        ("Removing", automatic, automatic.filter(Exists(kept_later))),
    ]:
        count, errors = uses.count(), wrong.count()
        measures = {
            "Uses": count,
            "Overruled by a person": errors,
            "Overruled, %": _percent(errors, count),
        }
        yield from (Figure("The model", item, *pair) for pair in measures.items())


def _median_hours(waits: Sequence[timedelta]) -> float | None:
    return round(statistics.median(w.total_seconds() for w in waits) / 3600, 2) if waits else None


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None
