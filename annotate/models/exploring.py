"""A community's latest clusters, and what an admin has said of them."""

from django.db import models
from django.utils import timezone

from annotate.models.runs import RunQuerySet
from moderation.models import Community, Revision, User


class Exploration(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    community = models.ForeignKey(Community, models.CASCADE, related_name="explorations")
    method = models.CharField(max_length=20)
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    comments = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    alive_at = models.DateTimeField(default=timezone.now)

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["community"],
                condition=models.Q(state__in=["waiting", "running"]),
                name="one_exploration_at_a_time",
            )
        ]

    @property
    def is_over(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)


class ClusterVerdict(models.Model):
    """Outlives its cluster, so that its labels can still be withdrawn as one."""

    community = models.ForeignKey(Community, models.PROTECT, related_name="cluster_verdicts")
    # The cluster's, which an erasure blanks.
    name = models.CharField(max_length=100, blank=True)
    # True for remove; None if the cluster proved mixed.
    value = models.BooleanField(null=True)
    # Its labels carry this.
    group = models.UUIDField()
    labels = models.PositiveIntegerField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Cluster(models.Model):
    exploration = models.ForeignKey(Exploration, models.CASCADE, related_name="clusters")
    # Made of users' words, so an erasure blanks it.
    name = models.CharField(max_length=100)
    category = models.CharField(max_length=20)
    size = models.PositiveIntegerField()
    score = models.FloatField()
    trend = models.JSONField()
    is_catch_all = models.BooleanField()
    # How many of its comments people had removed, and kept.
    removed = models.PositiveIntegerField(default=0)
    kept = models.PositiveIntegerField(default=0)

    verdict = models.OneToOneField(
        ClusterVerdict, models.SET_NULL, null=True, related_name="cluster"
    )
    to_split = models.BooleanField(default=False)

    @property
    def rank(self) -> float:
        """Its score counts as five decisions."""
        return (self.removed + 5 * self.score) / (self.removed + self.kept + 5)

    @property
    def is_rising(self) -> bool:
        recent, earlier = sum(self.trend[-3:]), sum(self.trend[:-3]) / (len(self.trend) / 3 - 1)
        return bool(recent >= 10 and recent > 3 * earlier)


class ClusterMember(models.Model):
    class Role(models.TextChoices):
        TYPICAL = "typical"
        BORDERLINE = "borderline"

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="members", db_index=False)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    # Among all that were explored, in order of time.
    position = models.PositiveIntegerField()
    score = models.FloatField()
    role = models.CharField(max_length=10, choices=Role, blank=True)
    # Its place on the map, if it is drawn.
    x = models.FloatField(null=True)
    y = models.FloatField(null=True)

    class Meta:
        indexes = [models.Index(fields=["cluster", "role", "x"], name="members_by_role")]
