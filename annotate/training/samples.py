"""Turn a community's labels into the samples that a recipe trains on."""

import zlib
from collections.abc import Sequence

from ml.scores import VERDICTS, Context
from ml.training.dataset import Sample
from moderation.labels.standing import Labelled, training_labels
from moderation.models import Community, Label
from moderation.scoring.context import contexts


def labels_in_order(community: Community) -> list[Labelled]:
    """Return people's labels in the order given, and each import's shuffled: it may be sorted."""

    def place(label: Labelled) -> int:
        is_imported = label.source == Label.Source.IMPORT
        return zlib.crc32(label.text.encode()) if is_imported else label.id

    return sorted(training_labels(community), key=place)


def as_samples(
    community: Community, labels: Sequence[Labelled], *, records: bool, most_with_context: int
) -> list[Sample]:
    newest = sorted(label.revision for label in labels)[-most_with_context:]
    known = contexts(community, newest, records=records)
    return [
        Sample(
            label.text,
            VERDICTS[label.value],
            known.get(label.revision, Context()),
            label.weight,
            label.sampling_weight,
            labeller=str(label.group or label.by),
        )
        for label in labels
    ]
