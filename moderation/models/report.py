"""Community users' reports."""

from django.db import models
from django.utils import timezone

from moderation.models.comment import Author, Comment, Revision
from moderation.models.community import Reason


class Report(models.Model):
    comment = models.ForeignKey(Comment, models.PROTECT, related_name="reports")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="reports", db_index=False)
    reporter = models.ForeignKey(Author, models.PROTECT, related_name="reports")
    reason = models.ForeignKey(Reason, models.PROTECT, related_name="reports", db_index=False)
    note = models.TextField(blank=True)
    email = models.EmailField(blank=True)
    language = models.CharField(max_length=10, blank=True)
    # They are to be written to once there is an outcome.
    mail_due = models.BooleanField(default=False)
    # From the reporter's record when they filed it; 1 for a newcomer.
    weight = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now)
    # The reported comment's author, here so that a burst on one author is found by an index.
    against = models.ForeignKey(Author, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "reporter"], name="one_report")]
        indexes = [
            models.Index(fields=["against", "created_at"], name="reports_against"),
            models.Index(fields=["reason", "comment"], name="reports_by_reason"),
            models.Index(fields=["id"], condition=models.Q(mail_due=True), name="receipts_due"),
        ]
