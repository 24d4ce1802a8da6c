"""How the team is doing: its response targets, and each moderator's work."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from statistics import median

from django.db.models import Count, F, Q
from django.utils import timezone

from annotate.analytics.daily import Figures
from annotate.models import Answer
from moderation.cases.queue import overdue_cases
from moderation.models import Community, User, Verdict


@dataclass(frozen=True)
class Target:
    minutes: int
    met: int
    # Decided late, and still waiting past the target.
    missed: int
    overdue: int

    @property
    def share_met(self) -> float | None:
        total = self.met + self.missed + self.overdue
        return self.met / total if total else None


@dataclass(frozen=True)
class Work:
    name: str
    # One for each key press, whatever went along with it.
    decisions: int
    # The median, from being given a case to deciding it.
    handling_seconds: float | None
    second_opinions: int
    agreed: int
    # Their decisions that a later one overturned, on the same text.
    reversals: int

    @property
    def agreement(self) -> float | None:
        return self.agreed / self.second_opinions if self.second_opinions else None


def targets(community: Community, period: Figures) -> dict[str, Target]:
    minutes = {"urgent": community.urgent_target_minutes, "other": community.target_minutes}
    return {
        kind: Target(
            minutes[kind],
            period.counts[f"met {kind}"],
            period.counts[f"missed {kind}"],
            overdue_cases(community, urgent=kind == "urgent").count(),
        )
        for kind in minutes
    }


def work_of_each(community: Community, days: int) -> list[Work]:
    """Return the work of each person who decided in the last days, the busiest first."""
    first = timezone.localdate() - timedelta(days=days - 1)
    since = timezone.make_aware(datetime.combine(first, time.min))
    recent = community.decisions.standing().filter(
        by__isnull=False, lead=None, created_at__gte=since
    )
    times: dict[int, list[float | None]] = defaultdict(list)
    for by, seconds in recent.filter(with_wave=False).values_list("by", "handling_seconds"):
        times[by].append(seconds)
    overturning = recent.filter(previous__created_at__gte=since).exclude(
        previous__verdict=F("verdict")
    )
    reversals = Counter(overturning.values_list("previous__by", flat=True))
    opinions = _second_opinions(community, since)
    names = dict(User.objects.filter(pk__in=times).values_list("pk", "username"))

    def work(by: int) -> Work:
        timed = [seconds for seconds in times[by] if seconds is not None]
        handling = median(timed) if timed else None
        return Work(names[by], len(times[by]), handling, *opinions.get(by, (0, 0)), reversals[by])

    return sorted(map(work, names), key=lambda one: (-one.decisions, one.name))


def _second_opinions(community: Community, since: datetime) -> dict[int, tuple[int, int]]:
    """Count the blind opinions on each person's decisions, and those of them that agreed."""
    checked = "item__checks"
    answers = Answer.objects.filter(
        item__job__community=community,
        item__job__kind="second_opinion",
        value__isnull=False,
        item__checks__created_at__gte=since,
        item__checks__undone_at=None,
    ).exclude(by=F(f"{checked}__by"))
    agrees = Q(value=True, item__checks__verdict=Verdict.REMOVE) | Q(
        value=False, item__checks__verdict=Verdict.KEEP
    )
    rows = answers.values_list(f"{checked}__by").annotate(
        given=Count("pk"), agreed=Count("pk", filter=agrees)
    )
    return {by: (given, agreed) for by, given, agreed in rows}
