"""What a platform sends: authors, comments and each text that a comment has had."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db import models

from moderation.models.community import Community
from moderation.models.origin import Origin
from moderation.models.team import Team

if TYPE_CHECKING:
    from moderation.models.case import Case
    from moderation.models.scoring import Score

ID_LENGTH = 500
TEXT_LENGTH = 100_000
# For a key to a part of the row's own comment, which goes only when the comment does. With a
# constraint and no index, deleting one such part would read the whole table.
OWN_PART: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "db_index": False,
    "db_constraint": False,
}


class Status(models.TextChoices):
    PENDING = "pending"
    VISIBLE = "visible"
    HELD = "held"
    REMOVED = "removed"
    DELETED = "deleted"


class Author(models.Model):
    """A community user, whether they write or report."""

    class Mark(models.TextChoices):
        WATCHED = "watched"
        TRUSTED = "trusted"

    community = models.ForeignKey(Community, models.PROTECT, related_name="authors", db_index=False)
    external_id = models.CharField(max_length=ID_LENGTH)
    erased = models.BooleanField(default=False)
    # What the platform last said of them.
    profile = models.JSONField(null=True)
    mark = models.CharField(max_length=7, choices=Mark, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "external_id"], name="one_author")
        ]

    @property
    def name(self) -> str:
        return "an erased person" if self.erased else self.external_id

    @property
    def display_name(self) -> str:
        """The name that the platform gave, or else their id."""
        return (self.profile or {}).get("name") or self.name

    @property
    def joined_at(self) -> datetime | None:
        given = (self.profile or {}).get("created")
        return datetime.fromisoformat(given) if given else None


class Comment(models.Model):
    community = models.ForeignKey(
        Community, models.PROTECT, related_name="comments", db_index=False
    )
    external_id = models.CharField(max_length=ID_LENGTH)
    author = models.ForeignKey(
        Author, models.PROTECT, null=True, related_name="comments", db_index=False
    )
    channel = models.CharField(max_length=ID_LENGTH, blank=True)
    thread = models.CharField(max_length=ID_LENGTH, blank=True)
    parent = models.CharField(max_length=ID_LENGTH, blank=True)
    created_at = models.DateTimeField()
    # Pasted into the public form, so perhaps made up. The platform knows nothing of it.
    is_unverified = models.BooleanField(default=False)
    # Its author's name and bio, which are moderated as a comment is; see intake/accounts.py.
    is_account = models.BooleanField(default=False)

    # What holds now. Only a `Change` writes these.
    # It came, or was later edited or reported, by a live origin. Only then is the platform told
    # of it, and only then does it count as traffic.
    is_live = models.BooleanField(default=True)
    status = models.CharField(max_length=8, choices=Status, default=Status.PENDING)
    # Raised by whatever a moderator must see before deciding.
    version = models.PositiveIntegerField(default=1)
    edited_at = models.DateTimeField(null=True)
    votes = models.IntegerField(null=True)
    reposts = models.IntegerField(null=True)
    # An erased comment stays as a tombstone, so that a late retry cannot bring its text back.
    erased = models.BooleanField(default=False)
    # Null only while the comment is being inserted; read `revision`.
    current = models.ForeignKey("Revision", null=True, related_name="+", **OWN_PART)
    # The latest score, and the standing decision, of the current revision.
    score = models.ForeignKey("Score", null=True, related_name="+", **OWN_PART)
    decision = models.ForeignKey(
        "Decision", models.DO_NOTHING, null=True, related_name="+", db_index=False
    )
    # The latest case about it. The lines of one split message share a case.
    case = models.ForeignKey(
        "Case", models.DO_NOTHING, null=True, related_name="lines", db_index=False
    )
    # Where an automation routes any case about it.
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="+", db_index=False)
    # Set if its current text was sealed: a hash, so that a repeat does not bring that back.
    sealed_key = models.BigIntegerField(null=True)
    # Near-duplicates share this number: the id of the first one's revision.
    wave = models.BigIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "external_id"], name="one_comment")
        ]
        indexes = [
            models.Index(fields=["community", "id"], name="newest_comments"),
            models.Index(fields=["community", "thread", "created_at"], name="comments_by_thread"),
            models.Index(fields=["community", "thread", "id"], name="newest_in_thread"),
            models.Index(fields=["author", "id"], name="comments_by_author"),
            models.Index(fields=["author", "created_at"], name="an_authors_past"),
            *(
                models.Index(
                    fields=[field],
                    condition=models.Q(**{f"{field}__isnull": False}),
                    name=f"comments_by_{field}",
                )
                for field in ("case", "wave")
            ),
        ]

    @property
    def revision(self) -> Revision:
        assert self.current
        return self.current

    @property
    def open_case(self) -> Case | None:
        return self.case if self.case and self.case.is_open else None

    @property
    def authors_mark(self) -> str | None:
        return self.author.mark if self.author else None

    @property
    def is_checked(self) -> bool:
        """Whether the model could read all of it. It never looks at an attachment."""
        return bool(self.score and self.score.checked and not self.revision.attachments)

    @property
    def is_shown(self) -> bool:
        """Whether the platform's users can read it."""
        return self.status in (Status.PENDING, Status.VISIBLE)

    @property
    def decided_by_a_person(self) -> bool:
        return self.decision is not None and self.decision.by_id is not None


class Revision(models.Model):
    """One text that a comment has had. Only an erasure, retention or sealing blanks it."""

    class State(models.TextChoices):
        STORED = "stored"
        ERASED = "erased"
        EXPIRED = "expired"
        # It has been moved into evidence.
        SEALED = "sealed"

    # A person can still judge these.
    KEPT = (State.STORED, State.SEALED)

    comment = models.ForeignKey(Comment, models.PROTECT, related_name="revisions", db_index=False)
    # None for a text that only a report quoted, which never becomes the current one.
    number = models.PositiveIntegerField(null=True)
    text = models.TextField()
    state = models.CharField(max_length=7, choices=State, default=State.STORED)
    url = models.TextField(blank=True)
    metadata = models.JSONField(null=True)
    # What the platform said, on arrival, of its author, its attachments and whom it refers to.
    facts = models.JSONField(null=True)
    origin = models.CharField(max_length=10, choices=Origin)
    received_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["comment", "number"], name="one_revision")]
        indexes = [
            models.Index(fields=["url"], condition=~models.Q(url=""), name="revisions_by_url")
        ]

    @property
    def has_text(self) -> bool:
        return self.state == self.State.STORED

    @property
    def attachments(self) -> list[dict[str, str]] | None:
        """None if the platform did not say."""
        return (self.facts or {}).get("attachments")

    @property
    def last_score(self) -> Score | None:
        """Lists should prefetch `scores`."""
        return max(self.scores.all(), key=lambda score: score.pk, default=None)
