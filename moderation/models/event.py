"""The log of what happened, and the outbox of what the platform must be told."""

from typing import Any, NoReturn

from django.db import models

from moderation.models.comment import OWN_PART, Comment, Revision, Status
from moderation.models.community import Community, User
from moderation.models.decision import Decision
from moderation.models.sanction import Sanction


def refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("A log is only ever appended to.")


class AppendOnly(models.QuerySet["Event"]):
    update = delete = refuse

    def expire(self, comment_ids: list[int]) -> None:
        """Delete the comments' events. Only retention does, where nothing was ever decided."""
        models.QuerySet.delete(self.filter(comment__in=comment_ids))


class Event(models.Model):
    """Holds no community user's text, so that it can stand while a person is erased."""

    class Kind(models.TextChoices):
        SCORED = "scored"
        EDITED = "edited"
        DECIDED = "decided"
        SUPPORTED = "supported"
        UNDONE = "undone"
        ESCALATED = "escalated"
        REPORTED = "reported"
        APPEALED = "appealed"
        DELETED = "deleted"
        ERASED = "erased"
        SANCTIONED = "sanctioned"
        LIFTED = "lifted"
        MARKED = "marked"
        # From before the admin log.
        POLICY_CHANGED = "policy_changed"
        MODEL_CHANGED = "model_changed"

    community = models.ForeignKey(Community, models.PROTECT, related_name="events", db_index=False)
    # Counts up within a community in commit order, which PostgreSQL's ids do not.
    number = models.BigIntegerField()
    kind = models.CharField(max_length=16, choices=Kind)
    created_at = models.DateTimeField()
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    comment = models.ForeignKey(Comment, models.PROTECT, null=True, related_name="events")
    revision = models.ForeignKey(Revision, null=True, related_name="+", **OWN_PART)
    decision = models.ForeignKey(
        Decision, models.PROTECT, null=True, related_name="+", db_index=False
    )
    sanction = models.ForeignKey(
        Sanction, models.PROTECT, null=True, related_name="+", db_index=False
    )
    # The comment's status afterwards, if this event changed it, or made or undid a decision.
    status = models.CharField(max_length=8, choices=Status, blank=True)
    details = models.JSONField(null=True)

    objects = AppendOnly.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "number"], name="one_event")]
        indexes = [
            models.Index(
                fields=["community", "number"],
                condition=models.Q(comment=None),
                name="community_events",
            )
        ]

    save = delete = refuse

    @property
    def support(self) -> str | None:
        """The message of support that it carries, if any."""
        return (
            self.details["message"] if self.kind == self.Kind.SUPPORTED and self.details else None
        )

    @property
    def subject(self) -> str:
        return (
            f"author {self.sanction.author_id}" if self.sanction else f"comment {self.comment_id}"
        )


class Outbox(models.Model):
    """A change of status, or a decision, to pass on. Connections and the feed read these."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True, related_name="outbox")
