"""An admin's "when this, do that", and the comments that it matched."""

from django.db import models
from django.utils import timezone

from moderation.models.comment import Revision
from moderation.models.community import Community


class Automation(models.Model):
    """Retired, never deleted or changed, so that the record says what acted then."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="automations")
    # Authors read this, in their statement.
    name = models.CharField(max_length=80)
    # As in a policy file; see policy/conditions.py and policy/actions.py.
    when = models.JSONField()
    then = models.JSONField()
    # It only counts its hits.
    is_trial = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["community", "name"],
                condition=models.Q(retired=False),
                name="one_automation",
            )
        ]


class Hit(models.Model):
    automation = models.ForeignKey(Automation, models.PROTECT, related_name="hits", db_index=False)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="hits", db_index=False)
    # What matched, in the admin's terms. It quotes nothing that the author wrote.
    on = models.TextField()
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "automation"], name="one_hit")]
        indexes = [models.Index(fields=["automation", "created_at"], name="hits_by_automation")]


def acting_hits() -> models.QuerySet[Hit]:
    """Return the hits that were no trial, with their automations' names."""
    hits = Hit.objects.filter(automation__is_trial=False).select_related("automation")
    return hits.defer("automation__when").order_by("pk")
