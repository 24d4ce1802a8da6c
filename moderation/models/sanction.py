"""What moderators do about an author, and not about one comment."""

from django.db import models
from django.utils import timezone

from moderation.models.comment import Author
from moderation.models.community import Community, User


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
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField()
    # None for a warning, and for a ban with no end.
    until = models.DateTimeField(null=True)
    # The decisions that removed all of their comments.
    batch = models.UUIDField(null=True, db_index=True)

    undone_at = models.DateTimeField(null=True)
    # The platform has been told that its time is up.
    has_ended = models.BooleanField(default=False)

    @property
    def stands(self) -> bool:
        return not self.undone_at and (self.until is None or self.until > timezone.now())


class SanctionAppeal(models.Model):
    sanction = models.OneToOneField(Sanction, models.PROTECT, related_name="appeal")
    text = models.TextField()
    created_at = models.DateTimeField()

    answered_at = models.DateTimeField(null=True, db_index=True)
    is_upheld = models.BooleanField(default=False)
    message = models.TextField(blank=True)


class AuthorNote(models.Model):
    author = models.ForeignKey(Author, models.PROTECT, related_name="notes")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
