"""What has been learned of a rule, and what it was learned from. Both go by the rule's key."""

from django.db import models

from moderation.models.comment import Revision
from moderation.models.community import KEY_LENGTH, Community, User


class LearnedRule(models.Model):
    community = models.ForeignKey(
        Community, models.CASCADE, related_name="learned_rules", db_index=False
    )
    key = models.CharField(max_length=KEY_LENGTH)
    # See ml/serving/rules.py. It fits only the BERT whose adapter has this hash.
    head = models.JSONField()
    adapter_sha256 = models.CharField(max_length=64)
    # Of all that it was learned from.
    data_sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "key"], name="one_learned_rule")
        ]


class RuleLabel(models.Model):
    """An admin's word on whether a text breaks one rule. It changes no comment."""

    community = models.ForeignKey(
        Community, models.CASCADE, related_name="rule_labels", db_index=False
    )
    key = models.CharField(max_length=KEY_LENGTH)
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    breaks = models.BooleanField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    # Those of one round share this, and are undone as one.
    batch = models.UUIDField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["community", "key", "revision"], name="one_rule_label")
        ]
