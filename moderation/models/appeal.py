"""A community user asks for a decision to be looked at again."""

from datetime import timedelta
from typing import Self

from django.db import models

from moderation.models.case import Case
from moderation.models.comment import Comment
from moderation.models.community import Community
from moderation.models.decision import Decision, Verdict
from moderation.models.report import Report
from moderation.models.sanction import Sanction

# Six months, however long they are.
APPEAL_WINDOW = timedelta(days=184)


class AppealQuerySet(models.QuerySet["Appeal"]):
    def waiting(self) -> Self:
        return self.filter(answered_at=None).order_by("pk")

    def on(self, case: Case) -> Self:
        """Keep those that a decision on the case would answer."""
        return self.waiting().filter(comment=case.comment_id, sanction=case.sanction_id)


class Appeal(models.Model):
    """An appeal against a decision on a comment, or against a sanction."""

    class Outcome(models.TextChoices):
        UPHELD = "upheld"
        TURNED_DOWN = "turned_down", "Turned down"
        # What it was about was erased, or expired, before anyone answered.
        LAPSED = "lapsed"

    community = models.ForeignKey(Community, models.PROTECT, related_name="appeals")
    comment = models.ForeignKey(Comment, models.PROTECT, null=True, related_name="appeals")
    against = models.ForeignKey(
        Decision, models.PROTECT, null=True, related_name="+", db_index=False
    )
    sanction = models.OneToOneField(Sanction, models.PROTECT, null=True, related_name="appeal")
    # The report that was rejected; None if the author appeals.
    report = models.ForeignKey(Report, models.PROTECT, null=True, related_name="appeals")
    text = models.TextField()
    created_at = models.DateTimeField()

    answered_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=11, choices=Outcome, blank=True)
    # None if it ended in another way than by a decision on the comment.
    answer = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="answers")
    # What the moderator tells whoever appealed.
    message = models.TextField(blank=True)

    objects = AppealQuerySet.as_manager()

    @property
    def is_upheld(self) -> bool:
        return self.outcome == self.Outcome.UPHELD

    def outcome_of(self, verdict: str) -> Outcome:
        """Return what a verdict means for it. For a sanction, Keep lifts it."""
        appealed = self.against.verdict if self.against else Verdict.REMOVE
        return self.Outcome.TURNED_DOWN if verdict == appealed else self.Outcome.UPHELD
