"""The one query that supplies training data."""

from django.db.models import QuerySet

from moderation.models import Community, Label, Origin

# Every origin must be listed here to train, so that a new one is left out until someone checks.
MAY_TRAIN = (Origin.API, Origin.FILE, Origin.HISTORY, Origin.REPORT)


def training_labels(community: Community) -> dict[str, bool]:
    """Return each labelled text and whether it is removed. A repeated text counts once.

    A moderator's decision outranks an imported label, and a later label an earlier one.
    """
    labels = standing_labels(community).values_list("source", "id", "revision__text", "value")
    ranked = sorted(labels, key=lambda label: (label[0] != Label.Source.IMPORT, label[1]))
    return {text: value for _, _, text, value in ranked}


def standing_labels(community: Community) -> QuerySet[Label]:
    return community.labels.filter(withdrawn_at=None, revision__origin__in=MAY_TRAIN)


def unjudged_texts(community: Community, count: int) -> list[str]:
    """Return recent ordinary comments: those that never had a case or a label."""
    ordinary = community.comments.filter(
        case=None, decision=None, erased=False, current__origin__in=MAY_TRAIN, current__labels=None
    )
    return list(ordinary.order_by("-id").values_list("current__text", flat=True)[:count])
