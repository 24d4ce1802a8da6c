"""Find where a model version disagrees with people's labels, or with the live version."""

from dataclasses import dataclass
from typing import Any

from moderation.labels.standing import may_train, standing_labels
from moderation.models import Comment, Community, Label, ModelVersion, User
from moderation.scoring.live_model import cascade_of

_MAX_COMPARED = 300
_MAX_LENGTH = 2000
_MAX_SHOWN = 12


@dataclass(frozen=True)
class Difference:
    comment: Comment
    live: float
    other: float


def differences(community: Community, version: ModelVersion | None) -> list[Difference]:
    """Return the recent comments on which the version is furthest from the live model."""
    recent = may_train(community).select_related("current", "score")[:_MAX_COMPARED]
    comments = {c.revision.text: c for c in recent if len(c.revision.text) <= _MAX_LENGTH}
    live, other = (
        [result.score for result in cascade_of(community, one).score(list(comments))]
        for one in (community.live_model, version)
    )
    found = map(Difference, comments.values(), live, other, strict=True)
    return sorted(found, key=lambda one: -abs(one.other - one.live))[:_MAX_SHOWN]


def doubted_labels(community: Community) -> list[tuple[Label, float]]:
    """Return the labels that the last run doubted, each with its out-of-fold score."""
    scores = dict(_found(community, "doubted"))
    labels = standing_labels(community).select_related("by", "revision")
    found = labels.in_bulk(scores)
    return [(found[id], score) for id, score in scores.items() if id in found]


def set_aside(community: Community) -> list[tuple[User | None, int]]:
    """Return whose labels the last run left out as noise, and how many. None is an import."""
    counts = dict(_found(community, "set_aside"))
    users = User.objects.in_bulk([id for id in counts if id])
    return [(users.get(id), count) for id, count in counts.items()]


def _found(community: Community, name: str) -> Any:
    runs = community.training_runs.exclude(version=None).order_by("-pk")
    return runs.values_list(f"results__{name}", flat=True).first() or []
