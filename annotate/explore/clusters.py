"""Find a community's clusters and store them; split one that proved mixed."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from annotate.models import Cluster, ClusterMember, Exploration
from ml.explore import by_meaning
from ml.explore.findings import FoundCluster, Point
from ml.explore.summary import CommentTable, describe_cluster, explore
from ml.progress import ProgressCallback
from ml.scores import CATEGORIES, Floats
from moderation.labels.standing import may_train, standing_labels
from moderation.models import Label, Revision
from moderation.record.change import CHUNK
from moderation.record.locks import writing
from moderation.scoring.live_model import cascade_of

MAX_COMMENTS = 100_000
_PARTS = 3


def find_clusters(exploration: Exploration, on_progress: ProgressCallback) -> None:
    community = exploration.community
    rows = sorted(
        may_train(community).values_list("created_at", "current", "current__text")[:MAX_COMMENTS]
    )
    ids, texts = [row[1] for row in rows], [row[2] for row in rows]
    found = explore(
        cascade_of(community, community.live_model),
        texts,
        exploration.method,
        on_progress=on_progress,
    )
    Exploration.objects.filter(pk=exploration.pk).update(comments=len(rows))
    points = {point.row: point for point in found.points}
    _store(exploration, found.clusters, ids, range(len(ids)), found.scores, points)


def split(cluster: Cluster) -> None:
    exploration = cluster.exploration
    members = cluster.members.filter(revision__state=Revision.State.STORED).order_by("?")
    ids, texts, positions, scores, xs, ys = zip(
        *members.values_list("revision", "revision__text", "position", "score", "x", "y"),
        strict=True,
    )
    community = exploration.community
    part, distance = by_meaning.split(cascade_of(community, community.live_model), texts, _PARTS)
    category = np.full(len(ids), CATEGORIES.index(cluster.category) if cluster.category else -1)
    rows = CommentTable(
        texts,
        np.array(scores),
        np.ones(len(ids)),
        distance,
        category,
        exploration.comments,
        np.array(positions),
    )
    clusters = [
        describe_cluster(rows, np.flatnonzero(part == number)) for number in np.unique(part)
    ]
    points = {
        row: Point(row, x, y)
        for row, (x, y) in enumerate(zip(xs, ys, strict=True))
        if x is not None
    }
    _store(exploration, clusters, ids, positions, rows.score, points)
    cluster.delete()


def _store(
    exploration: Exploration,
    clusters: Sequence[FoundCluster],
    ids: Sequence[int],
    positions: Sequence[int],
    scores: Floats,
    points: Mapping[int, Point],
) -> None:
    labels = standing_labels(exploration.community).exclude(source=Label.Source.CLUSTER)
    verdicts = dict(labels.order_by("pk").values_list("revision", "value"))
    for found in clusters:
        rows = found.members.tolist()
        verdict_counts = Counter(verdicts.get(ids[row]) for row in rows)
        cluster = build_cluster(
            found, exploration=exploration, removed=verdict_counts[True], kept=verdict_counts[False]
        )
        cluster.save()
        for start in range(0, len(rows), 5 * CHUNK):
            members = {
                ids[row]: build_member(
                    found,
                    row,
                    points.get(row),
                    cluster=cluster,
                    revision_id=ids[row],
                    position=positions[row],
                    score=scores[row],
                )
                for row in rows[start : start + 5 * CHUNK]
            }
            with writing(exploration.community_id, bulk=True):
                # Some may have been erased, or have expired, during the run.
                left = Revision.objects.filter(
                    pk__in=members, state=Revision.State.STORED
                ).values_list("pk", flat=True)
                if len(ClusterMember.objects.bulk_create(members[id] for id in left)) < len(
                    members
                ):
                    Cluster.objects.filter(pk=cluster.pk).update(name="")


def build_cluster(found: FoundCluster, **more: object) -> Cluster:
    about = {
        name: getattr(found, name)
        for name in ("name", "category", "score", "trend", "is_catch_all")
    }
    return Cluster(size=len(found.members), **about, **more)


def build_member(
    found: FoundCluster, row: int, point: Point | None, **more: object
) -> ClusterMember:
    role = "typical" if row in found.typical else "borderline" if row in found.borderline else ""
    return ClusterMember(role=role, x=point and point.x, y=point and point.y, **more)
