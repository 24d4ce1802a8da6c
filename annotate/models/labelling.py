"""Comments that people judge blind: for a labelling job, or a second opinion."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from moderation.models import Community, Decision, Label, Revision, User

MOST_ITEMS = 10_000


class LabellingJob(models.Model):
    class Kind(models.TextChoices):
        TEACH = "teach", "What the model would learn most from"
        SAMPLE = "sample", "A random sample of this community"
        FILE = "file", "An uploaded file"
        # Each community has one of these, which never ends.
        SECOND_OPINION = "second_opinion", "Second opinions"

    community = models.ForeignKey(Community, models.PROTECT, related_name="labelling_jobs")
    kind = models.CharField(max_length=14, choices=Kind)
    name = models.CharField(max_length=80)
    guidelines = models.TextField(max_length=4000, blank=True)
    people = models.PositiveSmallIntegerField(
        "people for each comment",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(9)],
    )
    created_at = models.DateTimeField(default=timezone.now)
    closed = models.BooleanField(default=False)
    # How many items a worker has yet to choose.
    to_choose = models.PositiveIntegerField(default=0)

    # For second opinions: the share that is drawn, and the number of the last event considered.
    share = models.FloatField(default=0)
    cursor = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["community"],
                condition=models.Q(kind="second_opinion"),
                name="one_job_of_second_opinions",
            )
        ]

    @property
    def is_second_opinions(self) -> bool:
        return self.kind == self.Kind.SECOND_OPINION


class Item(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        AGREED = "agreed"
        DISPUTED = "disputed"
        SETTLED = "settled"

    job = models.ForeignKey(LabellingJob, models.PROTECT, related_name="items", db_index=False)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="items")
    # Its chance of being drawn; None where it was not drawn at random.
    chance = models.FloatField(null=True)
    # For a second opinion, the colleague's decision that it checks.
    checks = models.ForeignKey(
        Decision, models.PROTECT, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    # True for remove. With what came of that, which an undo takes back.
    value = models.BooleanField(null=True)
    label = models.ForeignKey(Label, models.PROTECT, null=True, related_name="+", db_index=False)
    decision = models.ForeignKey(
        Decision, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "revision"], name="one_item")]
        indexes = [models.Index(fields=["job", "state", "id"], name="items_by_state")]


class Answer(models.Model):
    """One person's word on an item. Until it has a value or is skipped, it is their claim."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="answers", db_index=False)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    value = models.BooleanField(null=True)
    skipped = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "by"], name="one_answer")]
