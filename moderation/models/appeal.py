"""A community user asks for a decision to be looked at again."""

from datetime import datetime, timedelta

from django.db import models

from moderation.models.comment import Comment
from moderation.models.community import Community
from moderation.models.decision import Decision
from moderation.models.report import Report

# Six months, however long they are.
APPEAL_WINDOW = timedelta(days=184)


class Appeal(models.Model):
    community = models.ForeignKey(Community, models.PROTECT, related_name="appeals")
    comment = models.ForeignKey(Comment, models.PROTECT, related_name="appeals")
    against = models.ForeignKey(Decision, models.PROTECT, related_name="+", db_index=False)
    # The report that was rejected; None if the author appeals.
    report = models.OneToOneField(Report, models.PROTECT, null=True, related_name="appeal")
    text = models.TextField()
    created_at = models.DateTimeField()

    answer = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="answers")
    # What the moderator tells whoever appealed.
    message = models.TextField(blank=True)

    @property
    def answered_at(self) -> datetime | None:
        return self.answer.created_at if self.answer else None

    @property
    def is_upheld(self) -> bool:
        return self.answer is not None and self.answer.verdict != self.against.verdict
