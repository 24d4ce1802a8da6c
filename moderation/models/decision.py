"""What people and the policy decide."""

from django.db import models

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
