"""Give each label to training or to the gate, for good."""

from collections import defaultdict

from ml.training.sides import Sides
from moderation.actions.change import CHUNK
from moderation.actions.locks import writing
from moderation.models import Community, Label


def assign_sides(community: Community) -> Sides:
    # Withdrawn labels too: a model may have trained on one before it was withdrawn.
    labels = community.labels.exclude(revision__text="").order_by("-side", "pk")
    sides, new = Sides(), defaultdict(list)
    fields = ("pk", "revision__text", "side", "trains_only")
    for label_id, text, side, trains_only in labels.values_list(*fields).iterator():
        if not side:
            side = sides.choose(text, trains_only=trains_only)
            new[side].append(label_id)
        sides.remember(text, side)
    for side, ids in new.items():
        for start in range(0, len(ids), 10 * CHUNK):
            with writing(community.pk, bulk=True):
                Label.objects.filter(pk__in=ids[start : start + 10 * CHUNK]).update(side=side)
    return sides
