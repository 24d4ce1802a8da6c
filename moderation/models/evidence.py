"""What is preserved from erasure."""

from django.db import models

from moderation.models.comment import Comment
from moderation.models.community import Community, User


class Evidence(models.Model):
    """A comment with its context. Releasing it deletes the row.

    A sealed text is nowhere but here, so that no search, export or model can come upon it.
    """

    community = models.ForeignKey(Community, models.PROTECT, related_name="evidence")
    comment = models.ForeignKey(Comment, models.PROTECT, related_name="evidence")
    # See privacy/evidence/case_file.py.
    case_file = models.JSONField()
    # The ids of the authors and reporters whose names or words are in it.
    people = models.JSONField()
    reason = models.CharField(max_length=500)
    # None if an erasure met an urgent case.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField()
    until = models.DateTimeField()
