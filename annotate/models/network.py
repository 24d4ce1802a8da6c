"""Who writes to whom, and what is worked out from that in the background."""

from django.db import models

from ml.authors.record import REPEAT_OFFENDER
from moderation.models import Author, Comment, Community


class Tie(models.Model):
    class Kind(models.TextChoices):
        REPLY = "reply"
        MENTION = "mention"
        QUOTE = "quote"
        REPOST = "repost"
        # To whoever shared the same link first.
        LINK = "link"

    ADDRESSED = (Kind.REPLY, Kind.MENTION, Kind.QUOTE)

    community = models.ForeignKey(Community, models.CASCADE, related_name="ties", db_index=False)
    comment = models.ForeignKey(Comment, models.CASCADE, related_name="ties")
    kind = models.CharField(max_length=7, choices=Kind)
    source = models.ForeignKey(Author, models.CASCADE, related_name="ties_out")
    target = models.ForeignKey(Author, models.CASCADE, related_name="ties_in")
    # A hash of the link.
    link = models.BigIntegerField(null=True)
    created_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["community", "created_at"], name="ties_by_time"),
            models.Index(
                fields=["link"], condition=models.Q(link__isnull=False), name="ties_by_link"
            ),
        ]


class Standing(models.Model):
    author = models.OneToOneField(Author, models.CASCADE, primary_key=True, related_name="standing")
    community = models.ForeignKey(
        Community, models.CASCADE, related_name="standings", db_index=False
    )
    risk = models.FloatField()
    # Their record and centralities, by name.
    features = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["community", "-risk"], name="riskiest")]

    @property
    def is_repeat_offender(self) -> bool:
        return bool(self.features["removal rate"] > REPEAT_OFFENDER)


class Network(models.Model):
    """How far the background work has come in a community."""

    community = models.OneToOneField(
        Community, models.CASCADE, primary_key=True, related_name="network"
    )
    # The last comment whose ties were read.
    cursor = models.BigIntegerField(default=0)
    # What the last ranking had read, when the next may run, and its two AUCs.
    ranked = models.JSONField(null=True)
    ranked_at = models.DateTimeField(null=True)
    rests_until = models.DateTimeField(null=True)
    aucs = models.JSONField(null=True)
