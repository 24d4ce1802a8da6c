"""Notices to members."""

from django.db import models

from moderation.models.comment import Author, Comment
from moderation.models.community import Community


class Notice(models.Model):
    """Something that people should know, and that is not a case."""

    class Kind(models.TextChoices):
        BURST = "burst"
        PILE_ON = "pile_on"
        REMOVAL_CAP = "removal_cap"
        STEPPED_BACK = "stepped_back"
        UNEARNED = "unearned"
        DAMAGED = "damaged"

    FOR_ADMINS = (Kind.REMOVAL_CAP, Kind.STEPPED_BACK, Kind.UNEARNED, Kind.DAMAGED)

    community = models.ForeignKey(Community, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=12, choices=Kind)
    # A burst is on one comment, or on several of one author's.
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="+")
    author = models.ForeignKey(Author, models.CASCADE, null=True, related_name="+")
    count = models.PositiveIntegerField()
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    dismissed = models.BooleanField(default=False)
