from django.db import models
from django.utils import timezone

from annotate.models.runs import RunQuerySet
from moderation.models import Community, ModelVersion, User


class TrainingRun(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running", "Training"
        PROMOTED = "promoted", "Went live"
        DECLINED = "declined", "Turned down"
        CANCELLED = "cancelled"
        FAILED = "failed"

    community = models.ForeignKey(Community, models.PROTECT, related_name="training_runs")
    # None for the schedule and the `train` command.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    recipe = models.CharField(max_length=30)
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # What it is doing, and in the end what came of it.
    message = models.TextField(blank=True)
    progress = models.FloatField(default=0)
    # The gate's checks and curves, and the labels that the model doubts: figures and ids alone.
    results = models.JSONField(default=dict)
    version = models.OneToOneField(ModelVersion, models.PROTECT, null=True, related_name="run")
    # How many labels had been given when it began, and the id of the last.
    labels = models.PositiveIntegerField(default=0)
    last_label = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    alive_at = models.DateTimeField(default=timezone.now)

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["community"],
                condition=models.Q(state__in=["waiting", "running"]),
                name="one_run_at_a_time",
            )
        ]

    @property
    def is_over(self) -> bool:
        return self.state not in (self.State.WAITING, self.State.RUNNING)
