"""The labels that stand, and the comments that may train."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet

from moderation.models import Comment, Community, Decision, Label, Revision
from moderation.models.origin import MAY_TRAIN

_RANKS: dict[str, int] = {Label.Source.CLUSTER: -2, Label.Source.IMPORT: -1}
_RANK = models.Case(
    *(models.When(source=source, then=rank) for source, rank in _RANKS.items()), default=0
)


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
    by: int | None

    @property
    def sampling_weight(self) -> float:
        """The number of comments that it represents: the inverse of its chance."""
        return 0 if self.source == Label.Source.CLUSTER else 1 / (self.chance or 1)


def training_labels(community: Community) -> list[Labelled]:
    """Return one label for each distinct text, chosen as `standing_labels` chooses."""
    fields = (
        "id",
        "revision__text",
        "value",
        "source",
        "split",
        "drawn_chance",
        "revision",
        "weight",
        "group",
        "by",
    )
    labels = map(
        Labelled._make,
        with_drawn_chance(standing_labels(community)).values_list(*fields).iterator(),
    )
    found: dict[str, Labelled] = {}
    for label in sorted(labels, key=lambda label: (_RANKS.get(label.source, 0), label.id)):
        chance = label.chance or found.get(label.text, label).chance
        found[label.text] = label._replace(chance=chance)
    return list(found.values())


def standing_labels(community: Community) -> QuerySet[Label]:
    """Return the labels that may train: for each revision, one at most.

    A label given here outranks an imported one, and that a weak one. Of equals, the latest stands.
    A decision's label falls when a later decision goes the other way on the same comment.
    """
    given = Label.objects.filter(withdrawn_at=None).alias(rank=_RANK)
    outranking = given.filter(
        Q(rank__gt=OuterRef("rank")) | Q(rank=OuterRef("rank"), pk__gt=OuterRef("pk")),
        revision=OuterRef("revision"),
    )
    overturning = Decision.objects.standing().filter(
        ~Q(verdict=OuterRef("decision__verdict")),
        comment=OuterRef("decision__comment"),
        revision__text=OuterRef("decision__revision__text"),
        pk__gt=OuterRef("decision"),
        with_wave=False,
    )
    return given.filter(
        ~Exists(outranking),
        ~Exists(overturning),
        community=community,
        revision__origin__in=MAY_TRAIN,
        revision__state=Revision.State.STORED,
    )


def with_drawn_chance(labels: QuerySet[Label]) -> QuerySet[Any]:
    """Add `drawn_chance`. A text that was drawn at random keeps that, whichever label stands."""
    drawn = Label.objects.filter(
        revision=OuterRef("revision"), withdrawn_at=None, chance__isnull=False
    )
    return labels.annotate(drawn_chance=drawn.order_by("-pk").values("chance")[:1])


def may_train(community: Community) -> QuerySet[Comment]:
    """Return the comments whose current text may reach a model, newest first."""
    allowed = community.comments.filter(current__origin__in=MAY_TRAIN)
    return allowed.filter(current__state=Revision.State.STORED).order_by("-pk")


def unjudged(community: Community) -> QuerySet[Comment]:
    return may_train(community).filter(case=None, decision=None, current__labels=None)
