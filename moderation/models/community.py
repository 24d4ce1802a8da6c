"""A community, with its settings, its rules and its report reasons."""

import secrets

from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from ml.scores import THRESHOLD

KEY_LENGTH = 40
_CHANCE = [MinValueValidator(0.01), MaxValueValidator(1)]
_MINUTES = [MinValueValidator(1), MaxValueValidator(366 * 24 * 60)]
FIRST_SUPPORT_MESSAGE = (
    "One of our moderators read your comment and wanted to check on you. You are not in trouble. "
    "If you are thinking of hurting yourself, please talk to someone now: findahelpline.com lists "
    "free, confidential lines in your country. If you are in danger, call your emergency number."
)


def new_secret() -> str:
    return secrets.token_urlsafe(32)


class User(AbstractUser):
    """Someone who signs in. Never deleted, so that history keeps its names."""


class Alerted(models.Model):
    """Where a community's admins, or a team, are sent alerts."""

    alert_email = models.EmailField("e-mail address", blank=True)
    alert_webhook = models.URLField(
        "chat webhook",
        max_length=500,
        blank=True,
        help_text="An incoming webhook of Slack, Mattermost or Discord.",
    )
    alert_error = models.CharField(max_length=400, blank=True)

    class Meta:
        abstract = True


class Community(Alerted):
    slug = models.SlugField("short name", unique=True, help_text="Used in links and commands.")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    review_threshold = models.FloatField(
        "review from",
        default=THRESHOLD,
        validators=_CHANCE,
        help_text="A comment with this score or more goes to a moderator.",
    )
    hold_threshold = models.FloatField(
        "hold from",
        null=True,
        blank=True,
        validators=_CHANCE,
        help_text="It is also hidden until they decide. Leave empty to hold nothing.",
    )
    remove_threshold = models.FloatField(
        "remove from",
        null=True,
        blank=True,
        validators=_CHANCE,
        help_text="It is removed with no review. Leave empty to remove nothing.",
    )
    removal_cap = models.PositiveIntegerField(
        "most automatic removals in an hour",
        default=50,
        help_text="Past this, comments are held instead and admins are told.",
    )

    # Earned automation: when it was turned on, the share of its removals that moderators must
    # agree with, and the score from which the labels prove that they do.
    earned_at = models.DateTimeField(null=True)
    earned_precision = models.FloatField(default=0.95)
    earned_threshold = models.FloatField(null=True)

    serves_teaching_cases = models.BooleanField(
        "mix teaching cases into the queue",
        default=True,
        help_text="Without them the model learns more slowly, and nobody can tell what it misses.",
    )
    # The id of the last comment that they were drawn from.
    drawn_until = models.BigIntegerField(default=0)

    reviews_unchecked = models.BooleanField(
        "review every comment that is in a language which the model cannot read", default=False
    )

    support_message = models.TextField(
        "message of support",
        max_length=1500,
        default=FIRST_SUPPORT_MESSAGE,
        help_text="Name helplines that your members can reach, in their language.",
    )

    class Base(models.TextChoices):
        ENGLISH = "english"
        MULTILINGUAL = "multilingual", "Multilingual: 50 languages, slower and less exact"

    base = models.CharField("base model", max_length=12, choices=Base, default=Base.ENGLISH)
    # None stands for the base model.
    live_model = models.ForeignKey("ModelVersion", models.PROTECT, null=True, related_name="+")
    retrains_itself = models.BooleanField(default=True)
    # When a label that a version had learned from was last erased.
    training_text_erased_at = models.DateTimeField(null=True)

    # Events are numbered from here on. A restore raises it; see operations/backup.py.
    first_event_number = models.BigIntegerField(default=1)

    link_secret = models.CharField(max_length=64, default=new_secret)
    public_form = models.BooleanField(
        "open the public report form",
        default=False,
        help_text="Anyone can paste a comment's link and text. The form shows no stored text.",
    )

    retention_days = models.PositiveSmallIntegerField(
        "days to keep a comment",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(10_000)],
        help_text="Older texts are deleted, with their labels. One that waits for a moderator or "
        "can be appealed is kept for up to six months more. Leave empty to keep all.",
    )
    erased_at = models.DateTimeField(null=True)
    scrubbed_at = models.DateTimeField(null=True)

    urgent_target_minutes = models.PositiveIntegerField(
        "minutes to decide an urgent case", default=60, validators=_MINUTES
    )
    target_minutes = models.PositiveIntegerField(
        "minutes to decide any other case", default=24 * 60, validators=_MINUTES
    )
    # When the admins were last told of what is not urgent.
    alerted_at = models.DateTimeField(null=True)

    moderators_ban_for_good = models.BooleanField(default=True)

    class Guide(models.TextChoices):
        CHECKLIST = "checklist"
        TOUR = "tour"

    # What admins see above the desk, until one of them hides it.
    guide = models.CharField(max_length=9, choices=Guide, blank=True)

    @property
    def removes_from(self) -> float | None:
        """The lower of the admin's removal threshold and the earned one."""
        return min(filter(None, [self.remove_threshold, self.earned_threshold]), default=None)

    @property
    def knows_erased_text(self) -> bool:
        """Whether the live version learned from a text that has been erased since."""
        erased_at, live = self.training_text_erased_at, self.live_model
        return bool(erased_at and live and live.created_at < erased_at)


class Rule(models.Model):
    """Retired, never deleted or reworded, so that a removal cites what it cited then.

    Its rewordings share its key.
    """

    community = models.ForeignKey(Community, models.CASCADE, related_name="rules")
    key = models.SlugField(max_length=KEY_LENGTH, db_index=False)
    number = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=80)
    text = models.TextField("what it means", max_length=1000, blank=True)
    # Examples that an admin wrote.
    breaks = models.JSONField(default=list, blank=True)
    fine = models.JSONField(default=list, blank=True)
    opens_cases = models.BooleanField(
        "open a case for each new comment that seems to break it", default=False
    )
    threshold = models.FloatField("from a chance of", default=THRESHOLD, validators=_CHANCE)
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(
                fields=["community", "number"],
                condition=models.Q(retired=False),
                name="one_rule_a_number",
            ),
            models.UniqueConstraint(
                fields=["community", "key"],
                condition=models.Q(retired=False),
                name="one_rule_a_key",
            ),
        ]


class Reason(models.Model):
    """A reason that a reporter can pick."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="reasons")
    slug = models.SlugField("name in the API")
    title = models.CharField("what reporters see", max_length=80)
    urgent = models.BooleanField("goes to the front of the queue", default=False)
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["community", "slug"], name="one_reason")]
