from django.db import models

from moderation.models import Community


class SavedQueue(models.Model):
    """A named set of filters. It holds no cases, so deleting it loses none."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="saved_queues")
    name = models.CharField(max_length=40)
    query = models.TextField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["community", "name"], name="one_queue")]
