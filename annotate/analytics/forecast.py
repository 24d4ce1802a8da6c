"""What each threshold would have meant for a community's recent traffic."""

import statistics
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

import numpy as np
from django.utils import timezone

from ml.scores import Floats
from moderation.labels.standing import standing_labels, with_drawn_chance
from moderation.models import Community
from moderation.models.origin import LIVE
from moderation.scoring.live_model import version_name

_COMMENTS = 10_000
_ENOUGH = 200
_AUDITED = 50
_BANDS = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9)
# In each band, the model's own scores count for as much as this many labels.
_TRUST = 10
_USUAL_SECONDS = 20.0
_A_BREAK = timedelta(minutes=5)


@dataclass(frozen=True)
class Forecast:
    comments: int
    labels: int
    # Whether people have checked enough of what was let through.
    is_audited: bool
    seconds_a_case: float
    # For each threshold from 0 to 1 in hundredths: comments a day at or above it, and the
    # number of those that moderators would remove.
    above: list[float]
    abuse_above: list[float]


def forecast(community: Community) -> Forecast | None:
    newest = community.comments.order_by("-pk").values_list(
        "created_at", "current__origin", "score__model", "score__value"
    )
    traffic = [row for row in newest[:_COMMENTS] if row[2] and row[1] in LIVE]
    if not traffic:
        return None
    days = max((timezone.now() - min(row[0] for row in traffic)) / timedelta(days=1), 1)
    # Just after a promotion, the earlier model's scores are the best guide that there is.
    live = [row for row in traffic if row[2] == version_name(community.live_model)]
    sample = live if len(live) >= _ENOUGH else traffic
    scores = np.array([row[3] for row in sample])
    abuse, labelled = _corrected(community, scores, {row[2] for row in sample})

    def a_day(amounts: Floats) -> list[float]:
        by_step = np.bincount((scores * 100 + 1e-6).astype(int), amounts, minlength=101)
        totals: list[float] = (
            by_step[::-1].cumsum()[::-1] * len(traffic) / len(sample) / days
        ).tolist()
        return totals

    return Forecast(
        comments=len(sample),
        labels=len(labelled),
        is_audited=bool((labelled < community.review_threshold).sum() >= _AUDITED),
        seconds_a_case=_pace(community),
        above=a_day(np.ones(len(scores))),
        abuse_above=a_day(abuse),
    )


def _corrected(community: Community, scores: Floats, models: set[str]) -> tuple[Floats, Floats]:
    """Return each score moved to what its band's labels say, and the labels' own scores."""
    drawn = with_drawn_chance(standing_labels(community)).filter(
        drawn_chance__isnull=False, revision__comment__score__model__in=models
    )
    rows = drawn.order_by("-pk").values_list(
        "revision__comment__score__value", "value", "drawn_chance"
    )
    scored, removed, chances = np.array(list(rows[:_COMMENTS]), float).reshape(-1, 3).T
    abuse, bands = scores.copy(), np.digitize(scores, _BANDS)
    for band in np.unique(bands):
        if (labelled := np.digitize(scored, _BANDS) == band).any():
            gap = np.average((removed - scored)[labelled], weights=1 / chances[labelled])
            abuse[bands == band] += gap * labelled.sum() / (labelled.sum() + _TRUST)
    return abuse.clip(0, 1), scored


def _pace(community: Community) -> float:
    """Return the seconds that this community's moderators take over a case."""
    latest = community.decisions.filter(lead=None).order_by("-pk")[:500]
    made = sorted({(by, at) for by, at in latest.values_list("by", "created_at") if by})
    gaps = [b - a for (one, a), (other, b) in pairwise(made) if one == other and b - a < _A_BREAK]
    seconds = [gap.total_seconds() for gap in gaps if gap.total_seconds() >= 0.5]
    return statistics.mean(seconds) if len(seconds) >= 20 else _USUAL_SECONDS
