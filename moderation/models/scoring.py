"""Models, the scores that they give, and the work that waits for them."""

from django.db import models
from django.utils import timezone

from ml.scores import LIKELY
from moderation.models.comment import OWN_PART, Revision
from moderation.models.community import Community

BASE_MODEL = "base"


class ModelVersion(models.Model):
    community = models.ForeignKey(Community, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    # Names the files in storage by their hashes, and holds the metrics.
    manifest = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "number"], name="one_version")]

    @property
    def name(self) -> str:
        return f"v{self.number}"


class Score(models.Model):
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="scores")
    model = models.CharField(max_length=20)
    value = models.FloatField()
    # What the base model would have given.
    base = models.FloatField(null=True)
    categories = models.JSONField()
    # The chance of each learned rule, by key.
    rules = models.JSONField(null=True)
    stages = models.JSONField()
    # [start, end) in code points, of the words that drove the score.
    highlights = models.JSONField()
    # Empty where it cannot be told. Not `checked` if the model cannot read it.
    language = models.CharField(max_length=3, blank=True)
    checked = models.BooleanField(default=True)
    created_at = models.DateTimeField()

    @property
    def likely(self) -> str:
        """The likely categories, as a case holds them."""
        return " ".join(
            sorted(name for name, chance in self.categories.items() if chance >= LIKELY)
        )


class ScoringJob(models.Model):
    """A revision that needs a score. The row goes when the score is stored."""

    class Priority(models.IntegerChoices):
        REPORTED = 0
        NEW = 1
        AGAIN = 2
        # Scored while BERT could not be had.
        AWAITING_BERT = 3

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="+")
    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    priority = models.PositiveSmallIntegerField(choices=Priority)
    leased_until = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["community", "priority", "revision"], name="scoring_order")]


class Fingerprint(models.Model):
    """Leads from a hash of a few words to the recent revision that began a wave."""

    key = models.BigIntegerField(primary_key=True)
    revision = models.ForeignKey(Revision, related_name="+", **OWN_PART)
    seen_at = models.DateTimeField(db_index=True)


class Heartbeat(models.Model):
    """The last sign of life from a scoring worker."""

    class Bert(models.TextChoices):
        READY = "ready"
        PREPARING = "preparing"
        UNAVAILABLE = "unavailable"

    at = models.DateTimeField()
    bert = models.CharField(max_length=12, choices=Bert)
