from django.db import models
from django.utils import timezone

from moderation.models import Community, ModelVersion, User


class SavedQueue(models.Model):
    """A named set of filters. It holds no cases, so deleting it loses none."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="saved_queues")
    name = models.CharField(max_length=40)
    query = models.TextField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["community", "name"], name="one_queue")]


class TrainingRun(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running", "Training"
        PROMOTED = "promoted", "Went live"
        DECLINED = "declined", "Not live"
        FAILED = "failed"

    community = models.ForeignKey(Community, models.PROTECT, related_name="training_runs")
    # None for the schedule and the `train` command.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    recipe = models.CharField(max_length=30)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    message = models.TextField(blank=True)
    version = models.OneToOneField(ModelVersion, models.PROTECT, null=True, related_name="run")
    created_at = models.DateTimeField(default=timezone.now)
    alive_at = models.DateTimeField(default=timezone.now)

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
