"""What people and the policy decide."""

from collections.abc import Iterator
from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import OuterRef, Q

from moderation.models.automation import Hit
from moderation.models.case import Case
from moderation.models.comment import OWN_PART, Comment, Revision, Status
from moderation.models.community import Community, Rule, User


class Verdict(models.TextChoices):
    KEEP = "keep"
    REMOVE = "remove"


class DecisionQuerySet(models.QuerySet["Decision"]):
    def standing(self, at: datetime | None = None) -> Self:
        """Keep those that have not been undone; or that had been made, and not undone, by `at`."""
        if at is None:
            return self.filter(undone_at=None)
        return self.filter(created_at__lte=at).exclude(undone_at__lte=at)

    def answering(self, settled_by: str | None = "settled_by") -> Self:
        """For a subquery on reports or appeals: keep the decisions that answer the outer row.

        Those are people's decisions on its comment since it was filed, and the one that had
        settled it already.
        """
        answers = Q(created_at__gte=OuterRef("created_at"))
        answers |= Q(pk=OuterRef(settled_by)) if settled_by else Q()
        return self.filter(answers, comment=OuterRef("comment"), by__isnull=False).order_by("pk")


class Decision(models.Model):
    community = models.ForeignKey(
        Community, models.PROTECT, related_name="decisions", db_index=False
    )
    comment = models.ForeignKey(Comment, models.PROTECT, related_name="decisions")
    # The comment's text at the time.
    revision = models.ForeignKey(Revision, related_name="+", **OWN_PART)
    # The text that it was removed for, if that is another: an earlier one, or one a report quoted.
    removed_for = models.ForeignKey(Revision, null=True, related_name="+", **OWN_PART)
    verdict = models.CharField(max_length=6, choices=Verdict)
    rule = models.ForeignKey(Rule, models.PROTECT, null=True, related_name="+", db_index=False)
    # None when the policy decided.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField()
    # Decisions made with one key press share this, and are undone as one.
    batch = models.UUIDField(db_index=True)
    # It was not judged by itself, but as a copy, a line, or one of an author's comments.
    with_wave = models.BooleanField(default=False)
    # The comment whose decision, in the same batch, this one went along with.
    lead = models.ForeignKey(Comment, null=True, related_name="+", **OWN_PART)
    # The person asked for future copies of the text to be removed.
    removes_copies = models.BooleanField(default=False)
    # For the policy's removal of such a copy: that person's decision.
    copy_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    # For an automation's removal.
    hit = models.ForeignKey(Hit, null=True, related_name="+", **OWN_PART)
    # Whether the comment was live at the time.
    is_live = models.BooleanField(default=True)

    # Whether it met the response target then. None if it closed no case that had one.
    on_time = models.BooleanField(null=True)
    # How long its case had been in the person's hands.
    handling_seconds = models.FloatField(null=True)

    # What an undo puts back.
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="+", db_index=False)
    previous = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    previous_status = models.CharField(max_length=8, choices=Status)
    undone_at = models.DateTimeField(null=True)

    objects = DecisionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["community", "id"], condition=models.Q(lead=None), name="history"),
            models.Index(fields=["community", "by", "id"], name="decisions_by_person"),
            models.Index(
                fields=["community", "created_at"],
                condition=models.Q(by=None),
                name="automatic_decisions",
            ),
            models.Index(
                fields=["community", "created_at"],
                condition=models.Q(by__isnull=False, lead=None),
                name="recent_decisions",
            ),
            models.Index(
                fields=["copy_of"], condition=models.Q(copy_of__isnull=False), name="removed_copies"
            ),
        ]

    @property
    def judged(self) -> Revision:
        """The text that the verdict is on."""
        return self.removed_for or self.revision

    @property
    def judged_id(self) -> int:
        return self.removed_for_id or self.revision_id

    def with_previous(self) -> Iterator[Decision]:
        """Yield it, and then each earlier decision on the same text that it replaced."""
        decision: Decision | None = self
        while decision:
            yield decision
            decision = decision.previous


class Wording(models.Model):
    """Leads from a hash of a text, or of a few of its words, to a person's decision on it."""

    key = models.BigIntegerField()
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["key", "decision"], name="decisions_by_wording")]
