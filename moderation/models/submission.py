"""Forms that have been sent."""

from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """Remembers for a day that a form was sent, so that sending it again does nothing."""

    # A keyed hash of the form's token and contents.
    digest = models.CharField(max_length=64, primary_key=True)
    # The page that it led to; empty while it is being carried out.
    location = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
