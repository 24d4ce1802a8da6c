"""Past decisions, brought in as labels. They open no case and tell the platform nothing."""

import uuid
from collections.abc import Sequence
from itertools import batched

from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive, revision_with_text
from moderation.models import Community, Label, Origin
from moderation.record.change import CHUNK, changing


def import_labels(
    community: Community,
    rows: Sequence[tuple[Incoming, bool | None]],
    source: Label.Source = Label.Source.IMPORT,
    origin: Origin = Origin.HISTORY,
) -> None:
    """Store each comment as history, with its label if it has one."""
    receive(community, [sent for sent, _ in rows], origin)
    labelled = [(sent, value) for sent, value in rows if value is not None]
    group = uuid.uuid4()
    for chunk in batched(labelled, CHUNK, strict=False):
        with changing(community, bulk=True) as change:
            found = community.comments.filter(external_id__in=[sent.id for sent, _ in chunk])
            comments = {c.external_id: c for c in found.select_related("current") if not c.erased}
            values = {
                revision_with_text(change, comments[sent.id], sent.text, origin).pk: value
                for sent, value in chunk
                if sent.id in comments
            }
            earlier = Label.objects.filter(revision__in=values, source=source)
            imported = dict(earlier.order_by("id").values_list("revision", "value"))
            for revision_id, value in values.items():
                if imported.get(revision_id) != value:
                    change.save(
                        Label(
                            community=community,
                            revision_id=revision_id,
                            value=value,
                            source=source,
                            group=group,
                        )
                    )
