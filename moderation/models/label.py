"""What a model learns from."""

from django.db import models
from django.utils import timezone

from moderation.models.comment import Revision
from moderation.models.community import Community, User
from moderation.models.decision import Decision


class Label(models.Model):
    """What training reads. labels/standing.py says which one of a revision's stands."""

    class Source(models.TextChoices):
        DECISION = "decision"
        # From before teaching cases took over the audit.
        AUDIT = "audit"
        ANNOTATION = "annotation"
        IMPORT = "import"
        # Weak: nobody read this text, only others of its cluster.
        CLUSTER = "cluster"

    class Split(models.TextChoices):
        TRAINING = "training"
        GATE = "gate"
        # Either split would leak it to the other.
        NEITHER = "neither"

    community = models.ForeignKey(Community, models.PROTECT, related_name="labels")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="labels")
    # True for remove.
    value = models.BooleanField()
    source = models.CharField(max_length=10, choices=Source)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="labels")
    # Its chance of being drawn; None where it was not drawn at random.
    chance = models.FloatField(null=True)
    # The model asked for it, so it says nothing about how good the model is.
    trains_only = models.BooleanField(default=False)
    # How much it counts in training.
    weight = models.FloatField(default=1)
    # Labels from one import, or from one verdict on a cluster, share this.
    group = models.UUIDField(null=True)
    # For recipes that must prove a gain. Set for good by the first such run that meets it.
    split = models.CharField(max_length=8, choices=Split, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)
