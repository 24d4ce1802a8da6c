"""A community's figures by day, from its tallies."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone

from moderation.cases.queue import waiting_count
from moderation.models import Community
from moderation.record.tallies import WAIT_BAND

DAYS = 30


@dataclass(frozen=True)
class Figures:
    """One day, or a whole period. A share is None when there was nothing to take it of."""

    day: date
    counts: Counter[str]
    backlog: int

    @property
    def arrivals(self) -> int:
        return self.counts["arrived"]

    @property
    def by_moderators(self) -> int:
        return self.counts["removed"] + self.counts["kept"]

    @property
    def by_policy(self) -> int:
        return self.counts["removed by policy"]

    @property
    def share_removed(self) -> float | None:
        return self._share("removed", "kept")

    @property
    def share_confirmed(self) -> float | None:
        return self._share("flag removed", "flag kept")

    @property
    def unchecked(self) -> Counter[str]:
        """How many comments came in each language that the model could not read."""
        names = (name for name in self.counts if name.startswith("unchecked "))
        return Counter({name.removeprefix("unchecked "): self.counts[name] for name in names})

    @property
    def share_unchecked(self) -> float:
        return self.unchecked.total() / (self.unchecked.total() + self.counts["checked"] or 1)

    @property
    def median_wait(self) -> float | None:
        """In seconds, to within a tenth."""
        bands = sorted(
            (int(name.removeprefix("wait ")), count)
            for name, count in self.counts.items()
            if name.startswith("wait ") and count > 0
        )
        left = sum(count for _, count in bands) / 2
        for band, count in bands:
            if (left := left - count) <= 0:
                return float(WAIT_BAND**band)
        return None

    def _share(self, part: str, rest: str) -> float | None:
        total = self.counts[part] + self.counts[rest]
        return self.counts[part] / total if total else None


def recent_figures(community: Community, days: int) -> tuple[list[Figures], Figures]:
    """Return the figures of each of the last days, and of all of them together."""
    today = timezone.localdate()
    first = today - timedelta(days=days - 1)

    by_day: dict[date, Counter[str]] = defaultdict(Counter)
    recent = community.tallies.filter(day__gte=first)
    for day, name, count in recent.values_list("day", "name", "count"):
        by_day[day][name] = count
    whole = sum(by_day.values(), Counter[str]())
    backlog = waiting_count(community) - whole["opened"] + whole["closed"]
    daily = []
    for day in (first + timedelta(days=offset) for offset in range(days)):
        backlog += by_day[day]["opened"] - by_day[day]["closed"]
        daily.append(Figures(day, by_day[day], backlog))
    return daily, Figures(today, whole, backlog)
