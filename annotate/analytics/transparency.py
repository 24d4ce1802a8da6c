"""A period's figures for a transparency report."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import (
    BooleanField,
    Count,
    Exists,
    ExpressionWrapper,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
)
from django.db.models.lookups import Exact, IsNull
from django.utils import timezone

from moderation.models import Appeal, Case, Community, Decision, Report, Sanction, Status, Verdict
from moderation.models.decision import DecisionQuerySet

# The text was pasted, or the platform had deleted it already.
_NOTHING_TO_REMOVE = Q(is_live=False) | Q(previous_status=Status.DELETED)


class Figure(NamedTuple):
    section: str
    item: str
    measure: str
    # None where there was nothing to take it of.
    value: float | None


def transparency(community: Community, first: date, last: date) -> list[Figure]:
    """Return the figures of these days, both included, as they stood when the last one ended."""
    start, end = (
        timezone.make_aware(datetime.combine(d, t))
        for d, t in [(first, time.min), (last, time.max)]
    )
    period = Q(created_at__range=(start, end))
    decisions = _that_happened(community.decisions.filter(period, is_live=True), end)
    appeals = community.appeals.filter(period)
    return [
        *_reports(Report.objects.filter(period, reason__community=community), end),
        *_actions(decisions),
        *_sanctions(community.sanctions.filter(period), end),
        *_appeals("Authors, on a comment", appeals.filter(report=None, sanction=None), end),
        *_appeals("Authors, on a sanction", appeals.exclude(sanction=None), end),
        *_appeals("Reporters", appeals.exclude(report=None), end),
        *_tools(decisions, end),
    ]


def _that_happened(decisions: DecisionQuerySet, end: datetime) -> DecisionQuerySet:
    """Leave out the slips: decisions that were undone by then, before anyone appealed them."""
    appeals = Appeal.objects.filter(
        Q(against=OuterRef("pk")) | Q(sanction__batch=OuterRef("batch")),
        community=OuterRef("community"),
    )
    return decisions.exclude(~Exists(appeals), undone_at__lte=end)


def _reports(reports: QuerySet[Report], end: datetime) -> Iterator[Figure]:
    answers = _that_happened(Decision.objects.filter(created_at__lte=end), end).answering()
    answers = answers.annotate(is_void=ExpressionWrapper(_NOTHING_TO_REMOVE, BooleanField()))
    first = (Subquery(answers.values(name)[:1]) for name in ("verdict", "is_void", "created_at"))
    rows = reports.exclude(withdrawn_at__lte=end).values_list("reason__title", "created_at", *first)
    verdicts: dict[str, Counter[str | None]] = defaultdict(Counter, {"All": Counter()})
    waits: dict[str, list[timedelta]] = defaultdict(list)
    for title, reported_at, verdict, is_void, decided_at in rows.iterator():
        for item in {"All", title}:
            verdicts[item]["void" if is_void and verdict == Verdict.REMOVE else verdict] += 1
            waits[item] += [max(decided_at - reported_at, timedelta(0))] if decided_at else []
    for item, counts in verdicts.items():
        measures = {
            "Received": counts.total(),
            "Led to removal": counts[Verdict.REMOVE],
            "Upheld, with nothing to remove": counts["void"],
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
    removals = decisions.filter(verdict=Verdict.REMOVE).exclude(
        _NOTHING_TO_REMOVE | Q(previous_status=Status.REMOVED)
    )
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


def _sanctions(sanctions: QuerySet[Sanction], end: datetime) -> Iterator[Figure]:
    for kind in Sanction.Kind:
        made = sanctions.filter(kind=kind)
        measures = {"Made": made.count(), "Undone": made.filter(undone_at__lte=end).count()}
        yield from (Figure("Sanctions on authors", kind.label, *pair) for pair in measures.items())


def _appeals(item: str, appeals: QuerySet[Appeal], end: datetime) -> Iterator[Figure]:
    # An answer may have been undone since, so it is looked for among the decisions.
    answers = Decision.objects.standing(end).answering(settled_by=None)
    rows = appeals.select_related("against").annotate(
        verdict=answers.values("verdict")[:1], decided_at=answers.values("created_at")[:1]
    )
    outcomes: Counter[str] = Counter()
    waits = []
    for appeal in rows:
        outcome, at = appeal.outcome, appeal.answered_at
        if appeal.verdict and (appeal.answer_id or not at or at > appeal.decided_at):
            outcome, at = appeal.outcome_of(appeal.verdict), appeal.decided_at
        elif appeal.answer_id or not at or at > end:
            outcomes[""] += 1
            continue
        outcomes[outcome] += 1
        waits += [] if outcome == Appeal.Outcome.LAPSED else [at - appeal.created_at]
    measures = {
        "Received": outcomes.total(),
        "Decision reversed": outcomes[Appeal.Outcome.UPHELD],
        "Turned down": outcomes[Appeal.Outcome.TURNED_DOWN],
        "Lapsed": outcomes[Appeal.Outcome.LAPSED],
        "Undecided": outcomes[""],
        "Median hours to decide": _median_hours(waits),
    }
    return (Figure("Appeals", item, *pair) for pair in measures.items())


def _tools(decisions: QuerySet[Decision], end: datetime) -> Iterator[Figure]:
    on_its_text = Decision.objects.standing(end).filter(
        comment=OuterRef("comment"), revision=OuterRef("revision")
    )
    is_kept = Exact(Subquery(on_its_text.order_by("-pk").values("verdict")[:1]), Verdict.KEEP)
    flags = decisions.filter(case__cause__in=Case.FLAGGED_BY_MODEL).exclude(undone_at__lte=end)
    by_score = Q(hit=None, copy_of=None)
    tools = {
        ("The model", "Flagging for review"): flags,
        ("The model", "Removing"): decisions.filter(by_score, by=None),
        ("Automations and copies", "Removing"): decisions.filter(~by_score, by=None),
    }
    for tool, uses in tools.items():
        count, errors = uses.aggregate(all=Count("pk"), kept=Count("pk", filter=is_kept)).values()
        measures = {
            "Uses": count,
            "Overruled by a person": errors,
            "Overruled, %": _percent(errors, count),
        }
        yield from (Figure(*tool, *pair) for pair in measures.items())


def _median_hours(waits: Sequence[timedelta]) -> float | None:
    return round(statistics.median(w.total_seconds() for w in waits) / 3600, 2) if waits else None


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None
