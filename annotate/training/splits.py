"""Give each label to training or to the gate, for good."""

from collections import defaultdict

from ml.training.community.splits import Sides
from moderation.models import Community, Label, Revision
from moderation.record.change import CHUNK
from moderation.record.locks import writing


def assign_sides(community: Community) -> Sides:
    # Withdrawn labels too: a model may have trained on one before it was withdrawn.
    labels = community.labels.filter(revision__state=Revision.State.STORED).order_by("-split", "pk")
    sides, new = Sides(), defaultdict(list)
    fields = ("pk", "revision__text", "split", "trains_only")
    for label_id, text, side, trains_only in labels.values_list(*fields).iterator():
        if not side:
            side = sides.choose(text, trains_only=trains_only)
            new[side].append(label_id)
        sides.remember(text, side)
    for side, ids in new.items():
        for start in range(0, len(ids), 10 * CHUNK):
            with writing(community.pk, bulk=True):
                Label.objects.filter(pk__in=ids[start : start + 10 * CHUNK]).update(split=side)
    return sides
