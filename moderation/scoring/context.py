"""What was known around a revision when it arrived."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched

from ml.scores import Context
from moderation.files.cells import number
from moderation.models import Community, Revision
from moderation.models.origin import MAY_TRAIN
from moderation.scoring.author_records import with_records

_BATCH_SIZE = 2000


def contexts(
    community: Community, revision_ids: Sequence[int], *, records: bool
) -> dict[int, Context]:
    """Return each revision's context. `records` adds its author's and its thread's."""
    found: dict[int, Context] = {}
    for ids in batched(revision_ids, _BATCH_SIZE, strict=False):
        some = Revision.objects.filter(pk__in=ids)
        revisions = list(some.select_related("comment").defer("text"))
        plain = _contexts(community, revisions)
        found |= with_records(community, revisions, plain) if records else plain
    return found


def _contexts(community: Community, revisions: list[Revision]) -> dict[int, Context]:
    parents = Revision.objects.filter(
        comment__community=community,
        comment__external_id__in={revision.comment.parent for revision in revisions},
        number__isnull=False,
        origin__in=MAY_TRAIN,
    )
    latest_first = defaultdict(list)
    for parent in parents.select_related("comment").order_by("-number"):
        latest_first[parent.comment.external_id].append(parent)

    def context(revision: Revision) -> Context:
        comment, metadata = revision.comment, revision.metadata or {}
        earlier = (p for p in latest_first[comment.parent] if p.received_at <= revision.received_at)
        above = next(earlier, None)
        return Context(
            parent=above.text if above else "",
            votes=(revision.facts or {}).get("features", {}).get("votes"),
            depth=number(metadata.get("depth")),
            seconds_since_parent=(
                (comment.created_at - above.comment.created_at).total_seconds() if above else None
            ),
        )

    return {revision.pk: context(revision) for revision in revisions}
