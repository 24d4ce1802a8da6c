"""What members are shown about the community as a whole."""

from datetime import date

from django.db import models

from moderation.models.comment import Author, Comment
from moderation.models.community import Community


class Notice(models.Model):
    """Something that people should know, and that is not a case."""

    class Kind(models.TextChoices):
        BURST = "burst"
        PILE_ON = "pile_on"
        REMOVAL_CAP = "removal_cap"

    community = models.ForeignKey(Community, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=12, choices=Kind)
    # A burst is on one comment, or on several of one author's.
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="+")
    author = models.ForeignKey(Author, models.CASCADE, null=True, related_name="+")
    count = models.PositiveIntegerField()
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    dismissed = models.BooleanField(default=False)


class Tally(models.Model):
    """A day's count of one thing, so that charts cost the same however large the record is."""

    # The day and name of the one count that runs on from day to day.
    WAITING = (date.min, "waiting")

    community = models.ForeignKey(Community, models.CASCADE, related_name="tallies", db_index=False)
    day = models.DateField()
    name = models.CharField(max_length=20)
    count = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "day", "name"], name="one_tally")
        ]
