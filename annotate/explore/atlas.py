"""Clusters as the explore page and the report both show them."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q
from django.db.models.functions import Left

from annotate.models import Cluster, ClusterMember, Exploration
from moderation.models import Revision

_WIDTH, _HEIGHT, _MARGIN = 1000, 520, 20
EXCERPT = 200


@dataclass(frozen=True)
class Dot:
    x: int
    y: int
    text: str


@dataclass(frozen=True)
class Entry:
    cluster: Cluster
    dots: list[Dot]
    typical: list[Revision]
    borderline: list[Revision]

    @property
    def centre(self) -> tuple[int, int]:
        """The dot nearest to the middle of them all, as a cluster may lie in two places."""
        x, y = (statistics.median(getattr(dot, axis) for dot in self.dots) for axis in "xy")
        nearest = min(self.dots, key=lambda dot: abs(dot.x - x) + abs(dot.y - y))
        return nearest.x, nearest.y

    @property
    def tone(self) -> str:
        rank = self.cluster.rank
        return (
            "loose"
            if self.cluster.is_catch_all
            else "high"
            if rank >= 0.6
            else "some"
            if rank >= 0.25
            else "low"
        )

    @property
    def trend(self) -> list[tuple[str, int]]:
        return [("", count) for count in self.cluster.trend]


def atlas(clusters: Iterable[Cluster], shown: Iterable[tuple[ClusterMember, str]]) -> list[Entry]:
    """Return the clusters, worst first. `shown` has each drawn or example member, with its text."""
    by_cluster = defaultdict(list)
    for member, text in shown:
        by_cluster[member.cluster_id].append((member, text[:EXCERPT]))

    def entry(cluster: Cluster) -> Entry:
        own = by_cluster[cluster.pk]
        dots = [
            Dot(
                round(_MARGIN + m.x * (_WIDTH - 2 * _MARGIN)),
                round(_MARGIN + m.y * (_HEIGHT - 2 * _MARGIN)),
                text,
            )
            for m, text in own
            if m.x is not None and m.y is not None
        ]
        typical, borderline = (
            [Revision(pk=m.revision_id, text=text) for m, text in own if m.role == role]
            for role in ClusterMember.Role
        )
        return Entry(cluster, dots, typical, borderline)

    return [entry(cluster) for cluster in sorted(clusters, key=lambda c: (c.is_catch_all, -c.rank))]


def stored_atlas(exploration: Exploration) -> list[Entry]:
    members = ClusterMember.objects.filter(
        ~Q(role="") | Q(x__isnull=False), cluster__exploration=exploration
    )
    shown = members.annotate(text=Left("revision__text", EXCERPT)).filter(
        revision__state=Revision.State.STORED
    )
    return atlas(exploration.clusters.select_related("verdict"), ((one, one.text) for one in shown))
