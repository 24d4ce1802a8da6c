"""What the demo has to show, and how much of it the visitor has met."""

from dataclasses import dataclass
from typing import cast

from django.core.cache import caches
from django.db.models import Q

from annotate.models import TrainingRun
from annotate.training.schedule import labels_until_the_next_run
from ml.scores import THRESHOLD
from moderation.models import Case, Community, Member, ModelVersion
from moderation.scoring.live_model import cascade_of, version_name

# It is in no thread, so no version has learned from it.
UNSEEN = "Nice one, you lunatics. What a night."
_SIGHTS = {
    "A person who needs support": Q(case__cause=Case.Cause.SELF_HARM),
    "A scam wave": Q(with_wave=True),
    "An automation": Q(revision__hits__isnull=False),
    "A rule being learned": Q(revision__scores__rules__spoilers__gte=THRESHOLD),
    "An appeal": Q(case__kind=Case.Kind.APPEAL),
}


@dataclass(frozen=True)
class Tour:
    # Whether the visitor has decided a case of each kind.
    sights: dict[str, bool]
    until_training: int
    # Once it has learned from the visitor: the version before and the live one, with their scores.
    scores: list[tuple[str, float]]
    unseen: str = UNSEEN

    @property
    def has_learned(self) -> bool:
        return bool(self.scores) and self.scores[-1][1] < min(self.scores[0][1], THRESHOLD)


def tour(member: Member) -> Tour:
    community = member.community
    own = community.decisions.standing().filter(by=member.user)
    return Tour(
        sights={name: own.filter(kind).exists() for name, kind in _SIGHTS.items()},
        until_training=max(labels_until_the_next_run(community), 0),
        scores=_before_and_after(member),
    )


def _before_and_after(member: Member) -> list[tuple[str, float]]:
    community, live = member.community, member.community.live_model
    if not (live and (first := community.labels.filter(by=member.user).order_by("pk").first())):
        return []
    runs = community.training_runs.filter(state=TrainingRun.State.PROMOTED).defer("results")
    if not runs.filter(version=live, last_label__gte=first.pk).exists():
        return []
    before = runs.filter(last_label__lt=first.pk).order_by("pk").last()
    return [
        (version_name(version), _score(community, version))
        for version in (before.version if before else None, live)
    ]


def _score(community: Community, version: ModelVersion | None) -> float:
    """Score the unseen sentence. The tour is polled, and an earlier version is slow to load."""
    found = caches["this process"].get_or_set(
        f"tour:{version and version.created_at.timestamp()}",
        lambda: cascade_of(community, version).score([UNSEEN])[0].score,
    )
    return cast(float, found)
