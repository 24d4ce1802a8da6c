"""The labels that stand, and the comments that may train."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from moderation.models import Comment, Community, Label, Revision
from moderation.models.origin import MAY_TRAIN

_RANKS: dict[str, int] = {Label.Source.CLUSTER: -2, Label.Source.IMPORT: -1}


class Labelled(NamedTuple):
    id: int
    text: str
    value: bool
    source: str
    split: str
    chance: float | None
    revision: int
    weight: float
    group: UUID | None

    @property
    def sampling_weight(self) -> float:
        """The number of comments that it represents: the inverse of its chance."""
        return 0 if self.source == Label.Source.CLUSTER else 1 / (self.chance or 1)


def training_labels(community: Community) -> list[Labelled]:
    """Return one label for each text.

    A label given here outranks an imported or a weak one, and a later one an earlier.
    Whichever counts, a
    text that was once drawn at random keeps that chance.
    """
    fields = (
        "id",
        "revision__text",
        "value",
        "source",
        "split",
        "chance",
        "revision",
        "weight",
        "group",
    )
    labels = map(Labelled._make, standing_labels(community).values_list(*fields).iterator())
    found: dict[str, Labelled] = {}
    for label in sorted(labels, key=lambda label: (_RANKS.get(label.source, 0), label.id)):
        chance = label.chance or found.get(label.text, label).chance
        found[label.text] = label._replace(chance=chance)
    return list(found.values())


def standing_labels(community: Community) -> QuerySet[Label]:
    return community.labels.filter(withdrawn_at=None, revision__origin__in=MAY_TRAIN)


def may_train(community: Community) -> QuerySet[Comment]:
    """Return the comments whose current text may reach a model, newest first."""
    allowed = community.comments.filter(current__origin__in=MAY_TRAIN)
    return allowed.filter(current__state=Revision.State.STORED).order_by("-pk")


def unjudged(community: Community) -> QuerySet[Comment]:
    return may_train(community).filter(case=None, decision=None, current__labels=None)
