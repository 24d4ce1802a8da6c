"""The cases that wait for a person."""

from django.db import models
from django.utils import timezone

from ml.scores import CATEGORIES, SELF_HARM
from moderation.models.comment import OWN_PART, Comment, Revision
from moderation.models.community import Community, User
from moderation.models.sanction import Sanction
from moderation.models.team import Team

NOTE_LENGTH = 2000
_OPEN = models.Q(closed_at=None)


def has_category(name: str) -> models.Q:
    """Match cases of the category. With a parameter, SQLite would not use its partial index."""
    assert name in CATEGORIES
    sql = f"replace(%(expressions)s, '{name}', '') <> %(expressions)s"
    return models.Q(models.Func("categories", template=sql, output_field=models.BooleanField()))


class Case(models.Model):
    """A comment, or an appeal against a sanction, that waits for a person."""

    class Kind(models.TextChoices):
        FLAG = "flag"
        APPEAL = "appeal"
        # Drawn at random; see cases/teaching.py. It is no backlog, and is not its comment's
        # `case` while it is open, so that a report or the policy can still open one.
        TEACHING = "teaching"

    class Cause(models.TextChoices):
        MODEL = "model", "Flagged by the model"
        SELF_HARM = "self_harm", "May need support"
        LINES = "lines", "Flagged as one message split over lines"
        SECOND_LOOK = "second_look", "Flagged by a newer model"
        COPY = "copy", "A copy of a removed comment"
        TEACHING = "teaching", "Teaching case"
        REPORT = "report", "Reported"
        RULE = "rule", "Seems to break a rule"
        AUTOMATION = "automation", "Caught by an automation"
        WATCHED = "watched", "By a watched author"
        EDIT = "edit", "Edited while hidden"
        APPEAL = "appeal"
        SPOT_CHECK = "spot_check", "Found by a spot check"
        UNSCORED = "unscored", "Could not be scored"
        LANGUAGE = "language", "In another language"

    class Alert(models.IntegerChoices):
        """How far an urgent case has been announced."""

        NOT_YET = 0
        AS_NEW = 1
        AS_OVERDUE = 2

    FLAGGED_BY_MODEL = (Cause.MODEL, Cause.LINES, Cause.SECOND_LOOK)

    community = models.ForeignKey(Community, models.PROTECT, related_name="cases", db_index=False)
    comment = models.ForeignKey(Comment, models.PROTECT, null=True, related_name="cases")
    # The text that was flagged or reported, which an edit may have replaced since.
    revision = models.ForeignKey(Revision, null=True, related_name="+", **OWN_PART)
    sanction = models.OneToOneField(Sanction, models.PROTECT, null=True, related_name="case")
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.FLAG)
    cause = models.CharField(max_length=16, choices=Cause)
    opened_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    # A teaching case's chance of being drawn.
    chance = models.FloatField(null=True)

    # What ranks it; see cases/rank.py. The queue is in order of `queue_rank`.
    score = models.FloatField(default=0)
    categories = models.CharField(max_length=100, blank=True)
    report_weight = models.FloatField(default=0)
    urgent_since = models.DateTimeField(null=True)
    alerted = models.PositiveSmallIntegerField(choices=Alert, default=Alert.NOT_YET)
    # By an automation, or by being sealed when it was urgent.
    marked_urgent = models.BooleanField(default=False)
    queue_rank = models.DateTimeField()
    wave = models.BigIntegerField(null=True)
    line_count = models.PositiveIntegerField(default=1)

    claimed_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    claimed_until = models.DateTimeField(null=True)
    claimed_at = models.DateTimeField(null=True)
    # To the admins alone, or to them and a team. It is never both.
    escalated = models.BooleanField(default=False)
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="+", db_index=False)
    # Whose decision is being appealed. They answer only if nobody else can.
    barred = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["comment", "kind"], condition=_OPEN, name="one_case")
        ]
        indexes = [
            models.Index(fields=["community", "queue_rank", "id"], condition=_OPEN, name="queue"),
            models.Index(fields=["community", "opened_at"], condition=_OPEN, name="oldest_cases"),
            models.Index(fields=["wave", "queue_rank"], condition=_OPEN, name="cases_by_wave"),
            models.Index(
                fields=["community", "queue_rank", "id"],
                condition=_OPEN & models.Q(escalated=True),
                name="escalated_cases",
            ),
            models.Index(
                fields=["team", "queue_rank", "id"],
                condition=_OPEN & models.Q(team__isnull=False),
                name="cases_of_a_team",
            ),
            models.Index(
                fields=["community", "alerted", "urgent_since"],
                condition=_OPEN & models.Q(urgent_since__isnull=False),
                name="urgent_cases",
            ),
            models.Index(fields=["community", "report_weight"], condition=_OPEN, name="reported"),
            models.Index(
                fields=["community", "closed_at"],
                condition=models.Q(chance__isnull=False),
                name="teaching_cases",
            ),
            models.Index(
                fields=["claimed_by", "community", "queue_rank", "id"],
                condition=_OPEN & models.Q(claimed_by__isnull=False),
                name="claims",
            ),
            # So that the queue of a rare category is not looked for among all the others.
            *(
                models.Index(
                    fields=["community", "queue_rank", "id"],
                    condition=_OPEN & has_category(category),
                    name=f"queue_of_{category}",
                )
                for category in CATEGORIES[1:]
            ),
        ]

    @property
    def subject(self) -> Comment | Sanction:
        subject = self.comment or self.sanction
        assert subject
        return subject

    @property
    def needs_support(self) -> bool:
        return SELF_HARM in self.categories.split()

    @property
    def is_urgent_in_itself(self) -> bool:
        """Whether it is urgent whatever its reports say."""
        return self.marked_urgent or self.needs_support or "threat" in self.categories.split()

    @property
    def is_routed(self) -> bool:
        return self.escalated or self.team_id is not None

    @property
    def is_teaching(self) -> bool:
        return self.kind == self.Kind.TEACHING

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def holder_id(self) -> int | None:
        """Whose hands it is in. A claim lapses by itself."""
        live = self.claimed_until and self.claimed_until > timezone.now()
        return self.claimed_by_id if live else None


class Skip(models.Model):
    """Keeps a case from one moderator for a while."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="skips", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "user"], name="one_skip")]


class Note(models.Model):
    """What a moderator tells colleagues about a comment."""

    comment = models.ForeignKey(Comment, models.PROTECT, related_name="notes")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
