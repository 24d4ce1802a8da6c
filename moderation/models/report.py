"""Community users' reports."""

from typing import Self

from django.db import models
from django.db.models import Exists
from django.utils import timezone

from moderation.models.comment import OWN_PART, Author, Comment, Revision
from moderation.models.community import Reason
from moderation.models.decision import Decision


class ReportQuerySet(models.QuerySet["Report"]):
    def standing(self) -> Self:
        return self.filter(withdrawn_at=None)

    def waiting(self) -> Self:
        """Keep those that a person has yet to answer, and still can."""
        answered = Exists(Decision.objects.standing().answering())
        return self.standing().filter(~answered, revision__state__in=Revision.KEPT)


class Report(models.Model):
    comment = models.ForeignKey(Comment, models.PROTECT, related_name="reports")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="reports")
    reporter = models.ForeignKey(Author, models.PROTECT, related_name="reports")
    # Tells apart unnamed reporters who share an address, and so a `reporter`.
    visit = models.CharField(max_length=32, blank=True)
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
    # The decision that had judged its text already, so that it opened no case.
    settled_by = models.ForeignKey(Decision, null=True, related_name="+", **OWN_PART)
    # A correction withdraws a report and files another, so that the record keeps both.
    withdrawn_at = models.DateTimeField(null=True)

    objects = ReportQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["revision", "reporter", "visit"],
                condition=models.Q(withdrawn_at=None),
                name="one_report",
            )
        ]
        indexes = [
            models.Index(fields=["against", "created_at"], name="reports_against"),
            models.Index(fields=["reason", "comment"], name="reports_by_reason"),
            models.Index(fields=["id"], condition=models.Q(mail_due=True), name="receipts_due"),
        ]

    def with_corrections(self) -> ReportQuerySet:
        """Return every report that its reporter filed on this text, oldest first."""
        same = {"revision": self.revision_id, "reporter": self.reporter_id, "visit": self.visit}
        return Report.objects.filter(**same).order_by("pk")
