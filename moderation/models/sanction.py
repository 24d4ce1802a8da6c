"""What moderators do about an author, and not about one comment."""

from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone

from moderation.models.automation import Hit
from moderation.models.comment import Author
from moderation.models.community import Community, User

if TYPE_CHECKING:
    from moderation.models.case import Case


class Sanction(models.Model):
    class Kind(models.TextChoices):
        WARN = "warn"
        MUTE = "mute"
        BAN = "ban"
        REMOVE_ALL = "remove_all", "Remove all comments"

    LASTING = (Kind.MUTE, Kind.BAN)

    community = models.ForeignKey(Community, models.PROTECT, related_name="sanctions")
    author = models.ForeignKey(Author, models.PROTECT, related_name="sanctions")
    kind = models.CharField(max_length=10, choices=Kind)
    # The author reads this.
    reason = models.TextField()
    # One of these two.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    hit = models.ForeignKey(Hit, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField()
    # None for a warning, and for a ban with no end.
    until = models.DateTimeField(null=True)
    # The decisions that removed their comments along with it.
    batch = models.UUIDField(null=True, db_index=True)

    undone_at = models.DateTimeField(null=True)
    # The platform has been told that its time is up.
    has_ended = models.BooleanField(default=False)
    # Raised by whatever a moderator must see before answering an appeal against it.
    version = models.PositiveIntegerField(default=1)

    @property
    def open_case(self) -> Case | None:
        return self.case if hasattr(self, "case") and self.case.is_open else None

    @property
    def stands(self) -> bool:
        return not self.undone_at and (self.until is None or self.until > timezone.now())


class AuthorNote(models.Model):
    author = models.ForeignKey(Author, models.PROTECT, related_name="notes")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
