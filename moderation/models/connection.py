"""The places that decisions flow to, and what each has yet to be told."""

from django.db import models
from django.utils import timezone

from moderation.models.comment import Comment
from moderation.models.community import Community
from moderation.models.event import Event


class Connection(models.Model):
    class Mode(models.TextChoices):
        # It records what it would have done.
        TRIAL = "trial"
        LIVE = "live"
        # Deliveries wait.
        PAUSED = "paused"

    community = models.ForeignKey(Community, models.PROTECT, related_name="connections")
    # A key of connectors/registry.py.
    kind = models.CharField(max_length=10)
    mode = models.CharField(max_length=6, choices=Mode)
    # A URL; for Discord, the server's id.
    address = models.CharField(max_length=500)
    username = models.CharField(max_length=60, blank=True)
    secret = models.CharField(max_length=500)
    # What else the platform's form asks for.
    options = models.JSONField(default=dict)
    # After a rotation, webhooks are signed with both for a while.
    old_secret = models.CharField(max_length=200, blank=True)
    old_secret_until = models.DateTimeField(null=True)

    # The number of the last event that was taken from the outbox.
    cursor = models.BigIntegerField()
    # How far a connector has read its platform.
    progress = models.JSONField(default=dict)
    polled_at = models.DateTimeField(null=True)

    leased_until = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    backoff_until = models.DateTimeField(null=True)
    # Why it cannot be reached or read now. It never quotes what the other side said.
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["community", "kind"],
                condition=~models.Q(kind="webhook"),
                name="one_connector_of_a_kind",
            )
        ]


class Delivery(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        TRIAL = "trial", "Trial only"
        # It could not be done, or should not be, and trying again would change nothing.
        SKIPPED = "skipped", "Not done"
        # The platform said that it is not allowed. It waits for an admin to resend it.
        FORBIDDEN = "forbidden"

    OPEN = (State.WAITING, State.FORBIDDEN)

    connection = models.ForeignKey(
        Connection, models.CASCADE, related_name="deliveries", db_index=False
    )
    event = models.ForeignKey(Event, models.CASCADE, related_name="deliveries")
    # Deliveries with one subject, such as a comment, go out in order.
    subject = models.CharField(max_length=24)
    task = models.CharField(max_length=80)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now)
    # Why it failed or was skipped; or, once it is delivered, which part was not.
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "event"], name="one_delivery")]
        indexes = [
            models.Index(fields=["connection", "state", "id"], name="deliveries_by_state"),
            models.Index(fields=["connection", "subject", "id"], name="deliveries_by_subject"),
        ]

    @property
    def is_failing(self) -> bool:
        return bool(self.error) and self.state in self.OPEN


class PlatformState(models.Model):
    """What a connector has seen or done on its platform, so that it undoes only its own doing."""

    connection = models.ForeignKey(
        Connection, models.CASCADE, related_name="states", db_index=False
    )
    # Such as "comment 7" or "sanction 2".
    subject = models.CharField(max_length=32)
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="+")
    # It holds no user's text or id.
    facts = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["connection", "subject"], name="one_platform_state")
        ]
