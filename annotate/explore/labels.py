"""Label a cluster from a sample of it. No comment's status changes."""

import random
import uuid
from collections.abc import Mapping, Set

from django.utils import timezone

from annotate.models import Cluster, ClusterVerdict
from moderation.models import Community, Label, Member, Revision
from moderation.record.change import changing
from moderation.record.errors import Conflict, Refused
from moderation.record.locks import writing
from moderation.record.wake import wake

SAMPLE = 12
# With a larger share of exceptions than this, a cluster is mixed.
MIXED = 0.25
MOST_WEAK = 500
# A weak label counts for this much at most, and all of a cluster's together for no more than this.
WEAK_WEIGHT, CLUSTER_WEIGHT = 0.3, 50


def texts_of(cluster: Cluster) -> list[tuple[int, str]]:
    """Return a revision for each distinct text, in a random order that is the same each time."""
    members = cluster.members.filter(revision__state=Revision.State.STORED).order_by("position")
    rows = list(members.values_list("revision", "revision__text"))
    # Shuffled with its repeats, so that a common text is likely to be among the first.
    random.Random(cluster.pk).shuffle(rows)
    first: dict[str, int] = {}
    for id, text in rows:
        first.setdefault(text, id)
    return [(id, text) for text, id in first.items()]


def label_cluster(
    member: Member, cluster: Cluster, value: bool, shown: Set[int], ticked: Set[int]
) -> ClusterVerdict:
    """Label what was `shown`, of which `value` fits the `ticked`; and the rest weakly."""
    ids = [id for id, _ in texts_of(cluster)]
    if not (read := {id: value == (id in ticked) for id in ids if id in shown}):
        raise Refused("None of those comments is in this cluster.")
    is_mixed = sum(given != value for given in read.values()) > MIXED * len(read)
    rest = [] if is_mixed else [id for id in ids if id not in read][:MOST_WEAK]

    with changing(member.community) as change:
        if not Cluster.objects.filter(pk=cluster.pk, verdict=None).exists():
            raise Conflict("This cluster has been labelled already.", cause="labelled")
        verdict = member.community.cluster_verdicts.create(
            value=None if is_mixed else value,
            name=cluster.name,
            group=uuid.uuid4(),
            labels=len(read) + len(rest),
            by=member.user,
        )
        change.save(*_labels(verdict, read, source=Label.Source.ANNOTATION))
        weak = {
            "source": Label.Source.CLUSTER,
            "trains_only": True,
            "weight": min(WEAK_WEIGHT, CLUSTER_WEIGHT / (len(rest) or 1)),
        }
        change.save(*_labels(verdict, dict.fromkeys(rest, value), **weak))
        Cluster.objects.filter(pk=cluster.pk).update(
            verdict=verdict, to_split=is_mixed and len(ids) > len(read)
        )
        wake("annotate.tasks.explore_waiting")
    return verdict


def withdraw_verdict(community: Community, verdict: ClusterVerdict) -> None:
    with writing(community.pk):
        community.labels.filter(group=verdict.group, withdrawn_at=None).update(
            withdrawn_at=timezone.now()
        )
        verdict.delete()


def _labels(verdict: ClusterVerdict, values: Mapping[int, bool], **more: object) -> list[Label]:
    about = {"community_id": verdict.community_id, "by_id": verdict.by_id, "group": verdict.group}
    return [Label(revision_id=id, value=value, **about, **more) for id, value in values.items()]
