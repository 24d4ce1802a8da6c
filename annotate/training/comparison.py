"""Find where a model version disagrees with people's labels, or with the live version."""

from dataclasses import dataclass

from moderation.labels.standing import may_train, standing_labels
from moderation.models import Comment, Community, Label, ModelVersion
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
    found = map(Difference, comments.values(), live, other)
    return sorted(found, key=lambda one: -abs(one.other - one.live))[:_MAX_SHOWN]


def doubted_labels(community: Community) -> list[tuple[Label, float]]:
    """Return the labels that the last run doubted, each with its out-of-fold score."""
    run = community.training_runs.exclude(version=None).order_by("pk").last()
    scores = dict(run.results["doubted"]) if run else {}
    labels = standing_labels(community).select_related("by", "revision")
    found = labels.in_bulk(scores)
    return [(found[id], score) for id, score in scores.items() if id in found]
