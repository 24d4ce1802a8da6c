"""What each threshold would mean for a community's traffic, going by its newest comments."""

import statistics
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import pairwise

import numpy as np
from django.db.models import Min, OuterRef, Sum
from django.utils import timezone

from ml.scores import Floats
from moderation.labels.standing import standing_labels, with_drawn_chance
from moderation.models import Author, Community, Score
from moderation.policy.outcome import TRUSTED_THRESHOLD
from moderation.scoring.versions import RECENT, recent_traffic

_HISTORY = 1000
_LABELS = 2000
_AUDITED = 50
_BANDS = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9)
# In each band, the model's own scores count for as much as this many labels.
_TRUST = 10
_USUAL_SECONDS = 20.0
_A_BREAK = timedelta(minutes=5)
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_FIELDS = ("created_at", "score__value", "score__checked", "author__mark")


@dataclass(frozen=True)
class Forecast:
    comments: int
    # The time that the rate was taken over. None without recent traffic: the amounts are then for
    # a thousand of the newest comments, and not for a day.
    hours: float | None
    labels: int
    # Whether people have checked enough of what was let through.
    is_audited: bool
    seconds_a_case: float
    # At today's review threshold.
    flagged: float
    # For each threshold from 0 to 1 in hundredths: the comments at or above it; those of them that
    # moderators would remove; that the policy may remove; that it could under the hourly cap.
    above: list[float]
    abuse_above: list[float]
    removable: list[float]
    within_cap: list[float]
    busiest_hour: list[float]

    @property
    def unit(self) -> str:
        return "a day" if self.hours else f"in {_HISTORY:,} comments"


def forecast(community: Community) -> Forecast | None:
    # Each new live model scores all of these again, so they are no more flagged than any others.
    rows = [row for row in recent_traffic(community).values_list(*_FIELDS) if row[1] is not None]
    hours, total = _traffic(community) if rows else (None, _HISTORY)
    if not rows:
        newest = community.comments.order_by("-pk").values_list(*_FIELDS)[:_HISTORY]
        rows = [row for row in newest if row[1] is not None]
    if not rows:
        return None
    times, scores, checked, marks = map(np.array, zip(*rows, strict=True))
    abuse, labelled = _corrected(community, scores)
    scores = np.where((marks == Author.Mark.TRUSTED) & (scores < TRUSTED_THRESHOLD), 0, scores)
    reaches = scores >= np.arange(101)[:, None] / 100
    removable, scale = reaches & checked, total / len(rows)
    by_hour = _by_hour(removable, times, total / 24 if hours else 0)
    capped = np.minimum(by_hour, community.removal_cap).sum(1) / by_hour.sum(1).clip(1e-9)
    return Forecast(
        comments=len(rows),
        hours=hours,
        labels=len(labelled),
        is_audited=bool((labelled < community.review_threshold).sum() >= _AUDITED),
        seconds_a_case=seconds_a_case(community),
        flagged=float((scores >= community.review_threshold).sum() * scale),
        above=(reaches.sum(1) * scale).tolist(),
        abuse_above=(reaches @ abuse * scale).tolist(),
        removable=(removable.sum(1) * scale).tolist(),
        within_cap=(removable.sum(1) * scale * (capped if hours else 1)).tolist(),
        busiest_hour=(by_hour.max(1) * bool(hours)).tolist(),
    )


def seconds_a_case(community: Community) -> float:
    """Return the seconds that this community's moderators take over a case."""
    latest = community.decisions.filter(lead=None).order_by("-pk")[:500]
    made = sorted({(by, at) for by, at in latest.values_list("by", "created_at") if by})
    gaps = [b - a for (one, a), (other, b) in pairwise(made) if one == other and b - a < _A_BREAK]
    seconds = [gap.total_seconds() for gap in gaps if gap.total_seconds() >= 0.5]
    return statistics.mean(seconds) if len(seconds) >= 20 else _USUAL_SECONDS


def _traffic(community: Community) -> tuple[float, float]:
    """Return the hours of the last week in which comments have been coming, and comments a day."""
    now = timezone.now()
    arrived = community.tallies.filter(name="arrived", day__gte=timezone.localdate(now - RECENT))
    first_day, count = arrived.aggregate(Min("day"), Sum("count")).values()
    start = timezone.make_aware(datetime.combine(first_day or now.date(), time.min))
    # A community that began in this week began at its first comment, and not at midnight.
    if not community.tallies.filter(name="arrived", day__range=(start - RECENT, start - _DAY)):
        first = community.comments.filter(is_live=True, created_at__gte=start).order_by("pk")
        start = min(first.values_list("created_at", flat=True)[:_HISTORY], default=start)
    hours = max((now - start) / _HOUR, 1)
    return hours, 24 * (count or 0) / hours


def _by_hour(flags: np.ndarray, times: np.ndarray, an_hour: float) -> Floats:
    """Count each row's flags in each hour. Less than an hour's comments stand for a whole one."""
    hours = ((times.max() - times) // _HOUR).astype(int)
    counts: Floats = flags @ (hours[:, None] == np.unique(hours)).astype(float)
    return counts * max(an_hour / len(times), 1)


def _corrected(community: Community, scores: Floats) -> tuple[Floats, Floats]:
    """Return each score moved to what its band's labels say, and the labels' own scores."""
    newest = community.labels.order_by("-pk").values("pk")[:_LABELS]
    drawn = with_drawn_chance(standing_labels(community).filter(pk__in=newest))
    # The score that it had when it was labelled: later ones are from versions that learned it.
    then = Score.objects.filter(
        revision=OuterRef("revision"), created_at__lte=OuterRef("created_at")
    )
    rows = drawn.annotate(score=then.order_by("-pk").values("value")[:1]).values_list(
        "score", "value", "drawn_chance"
    )
    known = [row for row in rows if None not in row]
    scored, removed, chances = np.array(known, float).reshape(-1, 3).T
    abuse, bands = scores.copy(), np.digitize(scores, _BANDS)
    for band in np.unique(bands):
        if (labelled := np.digitize(scored, _BANDS) == band).any():
            gap = np.average((removed - scored)[labelled], weights=1 / chances[labelled])
            abuse[bands == band] += gap * labelled.sum() / (labelled.sum() + _TRUST)
    return abuse.clip(0, 1), scored
