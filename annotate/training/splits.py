"""Assign each label to the training split or the gate's, permanently."""

from collections import defaultdict
from itertools import batched

from ml.training.community.splits import Splitter
from moderation.models import Community, Label, Revision
from moderation.record.change import CHUNK
from moderation.record.locks import writing


def assign_splits(community: Community) -> Splitter:
    # Withdrawn labels too: a model may have trained on one before it was withdrawn.
    labels = community.labels.filter(revision__state=Revision.State.STORED).order_by("-split", "pk")
    splitter, new = Splitter(), defaultdict(list)
    fields = ("pk", "revision__text", "split", "trains_only")
    for label_id, text, split, trains_only in labels.values_list(*fields).iterator():
        if not split:
            split = splitter.choose(text, trains_only=trains_only)
            new[split].append(label_id)
        splitter.add(text, split)
    for split, ids in new.items():
        for some in batched(ids, 10 * CHUNK, strict=False):
            with writing(community.pk, bulk=True):
                Label.objects.filter(pk__in=some).update(split=split)
    return splitter
