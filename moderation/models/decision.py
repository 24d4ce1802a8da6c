"""What people and the policy decide, and what a model learns from that."""

from django.db import models
from django.utils import timezone

from moderation.models.case import Case
from moderation.models.comment import OWN_PART, Comment, Revision, Status
from moderation.models.community import Community, Rule, User


class Verdict(models.TextChoices):
    KEEP = "keep"
    REMOVE = "remove"


class Decision(models.Model):
    community = models.ForeignKey(
        Community, models.PROTECT, related_name="decisions", db_index=False
    )
    comment = models.ForeignKey(Comment, models.PROTECT, related_name="decisions")
    revision = models.ForeignKey(Revision, related_name="+", **OWN_PART)
    verdict = models.CharField(max_length=6, choices=Verdict)
    rule = models.ForeignKey(Rule, models.PROTECT, null=True, related_name="+", db_index=False)
    # None when the policy decided.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField()
    # Decisions made with one key press share this, and are undone as one.
    batch = models.UUIDField(db_index=True)
    # True for all of a wave but the comment that was shown.
    with_wave = models.BooleanField(default=False)

    # What an undo puts back.
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="+", db_index=False)
    previous = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    previous_status = models.CharField(max_length=8, choices=Status)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["community", "id"], condition=models.Q(with_wave=False), name="history"
            ),
            models.Index(fields=["community", "by", "id"], name="decisions_by_person"),
            models.Index(
                fields=["community", "created_at"],
                condition=models.Q(by=None),
                name="automatic_decisions",
            ),
        ]


class Label(models.Model):
    """What training reads. Of a revision's standing labels, the latest counts."""

    class Source(models.TextChoices):
        DECISION = "decision"
        AUDIT = "audit"
        ANNOTATION = "annotation"
        IMPORT = "import"
        # Weak: nobody read this text, only others of its cluster.
        CLUSTER = "cluster"

    class Side(models.TextChoices):
        TRAINING = "training"
        GATE = "gate"
        # Either side would leak it to the other.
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
    # Labels from one verdict on a cluster share this, and are withdrawn as one.
    group = models.UUIDField(null=True)
    # Set for good by the first run that meets it.
    side = models.CharField(max_length=8, choices=Side, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)
