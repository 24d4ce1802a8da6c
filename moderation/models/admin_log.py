"""Who changed a community's settings, and who took data out of it."""

from django.db import models
from django.utils import timezone

from moderation.models.community import Community, User
from moderation.models.event import refuse


class _AppendOnly(models.QuerySet["LogEntry"]):
    update = delete = refuse


class LogEntry(models.Model):
    """Holds no secret, and no community user's text or id."""

    class Area(models.TextChoices):
        SETTINGS = "settings"
        POLICY = "policy"
        MEMBERS = "members"
        KEYS = "keys"
        CONNECTIONS = "connections"
        MODEL = "model"
        EVIDENCE = "evidence"
        ERASURES = "erasures"
        EXPORTS = "exports"

    community = models.ForeignKey(
        Community, models.PROTECT, related_name="admin_log", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)
    # The person, if it was one; and what they, or the key or command, were called then.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    who = models.CharField(max_length=200)
    area = models.CharField(max_length=11, choices=Area)
    action = models.TextField()
    # The values that changed, by name.
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)

    objects = _AppendOnly.as_manager()

    class Meta:
        indexes = [models.Index(fields=["community", "id"], name="admin_log")]

    save = delete = refuse

    @property
    def changes(self) -> list[tuple[str, object, object]]:
        names = self.before | self.after
        return [(name, self.before.get(name), self.after.get(name)) for name in names]
