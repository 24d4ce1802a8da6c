"""How the model has done of late, judged by what it said of each comment when that arrived."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Subquery
from django.utils import timezone

from annotate.analytics.daily import recent_figures
from annotate.analytics.forecast import seconds_a_case
from ml.metrics.audit import Estimate, estimate
from moderation.labels.standing import standing_labels, with_drawn_chance
from moderation.models import Community, Decision, Label, Revision, Score
from moderation.models.scoring import BASE_MODEL

DAYS = 30
_LABELS = 2000
_LISTED = 6
# Without this many checks of what was let through, nothing can be said of what is caught.
_FEWEST_CHECKS = 10


class _Judged(NamedTuple):
    revision: int
    removed: bool
    # Its chance of reaching a person; None if that is not known, as for a report.
    chance: float | None
    flagged: bool
    by_policy: bool
    model: str
    base: float | None

    @property
    def let_through(self) -> bool:
        return not (self.flagged or self.by_policy)


@dataclass(frozen=True)
class Outcome:
    # Of what moderators would remove, the share that it flags; of its flags, the share they keep.
    caught: float
    false_alarms: float


@dataclass(frozen=True)
class Accuracy:
    live: Outcome | None
    # On the same comments. None while they were all scored by the base model.
    base: Outcome | None
    judged: int
    # By automatic removals, and against the base model's queue for catching as much.
    hours_saved: float
    removed_by_policy: int
    # Of what the policy let through, and of what it removed, those that people would not have.
    missed: Estimate | None
    wrongly_removed: Estimate | None
    let_through: int
    misses: list[Revision]


def accuracy(community: Community) -> Accuracy:
    counts, judged = recent_figures(community, DAYS)[1].counts, _judged(community)
    sample = [one for one in judged if one.chance]
    by_versions = [one for one in sample if one.model != BASE_MODEL and one.base is not None]
    compared = by_versions if _is_enough(by_versions) else sample
    live, base, saved = None, None, counts["removed by policy"]
    if _is_enough(compared):
        live = _outcome(compared, [not one.let_through for one in compared])
    if compared is by_versions:
        base = _outcome(
            compared, [(one.base or 0) >= community.review_threshold for one in compared]
        )
        saved += _cases_saved(compared)
    through = [one for one in sample if one.let_through]
    removals = [one for one in sample if one.by_policy]
    misses = [one.revision for one in judged if one.removed and one.let_through][:_LISTED]
    return Accuracy(
        live=live,
        base=base,
        judged=len(compared),
        hours_saved=saved * seconds_a_case(community) / 3600,
        removed_by_policy=counts["removed by policy"],
        missed=estimate([one.removed for one in through], [one.chance or 1 for one in through]),
        wrongly_removed=estimate(
            [not one.removed for one in removals], [one.chance or 1 for one in removals]
        ),
        let_through=counts["let through"],
        misses=list(
            Revision.objects.filter(pk__in=misses).prefetch_related("scores").order_by("-pk")
        ),
    )


def _judged(community: Community) -> list[_Judged]:
    """Return the newest standing labels on live comments, newest first."""
    labels = standing_labels(community).filter(
        pk__in=community.labels.order_by("-pk").values("pk")[:_LABELS],
        source__in=[Label.Source.DECISION, Label.Source.AUDIT],
        created_at__gt=timezone.now() - timedelta(days=DAYS),
        revision__comment__is_live=True,
    )
    same = {"comment": OuterRef("revision__comment"), "revision": OuterRef("revision")}
    first = Score.objects.filter(revision=OuterRef("revision")).order_by("pk")
    rows = (
        with_drawn_chance(labels)
        .order_by("-pk")
        .values_list(
            "revision",
            "value",
            "drawn_chance",
            Subquery(first.values("value")[:1]),
            Exists(Decision.objects.filter(**same, by=None)),
            *(Subquery(first.values(name)[:1]) for name in ("model", "base")),
        )
    )
    return [
        _Judged(id, removed, chance, score >= community.review_threshold, *rest)
        for id, removed, chance, score, *rest in rows
        if score is not None
    ]


def _is_enough(sample: list[_Judged]) -> bool:
    return sum(one.let_through for one in sample) >= _FEWEST_CHECKS


def _outcome(sample: list[_Judged], flags: list[bool]) -> Outcome:
    def total(*, removed: bool, flagged: bool) -> float:
        pairs = zip(sample, flags, strict=True)
        return sum(
            1 / (one.chance or 1)
            for one, flag in pairs
            if (one.removed, flag) == (removed, flagged)
        )

    right, wrong = total(removed=True, flagged=True), total(removed=False, flagged=True)
    missed = total(removed=True, flagged=False)
    return Outcome(right / (right + missed or 1), wrong / (right + wrong or 1))


def _cases_saved(sample: list[_Judged]) -> int:
    """Return how many more cases the base model would have had to open, to catch as much."""
    to_catch = sum(1 / (one.chance or 1) for one in sample if one.removed and not one.let_through)
    more = -sum(1 / (one.chance or 1) for one in sample if not one.let_through)
    for one in sorted(sample, key=lambda one: -(one.base or 0)):
        if to_catch <= 1e-6:
            break
        weight = min(1 / (one.chance or 1), to_catch) if one.removed else 1 / (one.chance or 1)
        to_catch, more = to_catch - weight * one.removed, more + weight
    return round(more)
