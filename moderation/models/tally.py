"""Daily counts."""

from datetime import date

from django.db import models

from moderation.models.community import Community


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
