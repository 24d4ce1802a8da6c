"""A person's role and own settings in one community."""

from functools import cached_property
from typing import Self

from django.db import models

from moderation.models.community import Community, User


class MemberQuerySet(models.QuerySet["Member"]):
    def deciding(self) -> Self:
        return self.exclude(role=Member.Role.READ_ONLY)


class Member(models.Model):
    class Role(models.TextChoices):
        MODERATOR = "moderator"
        ADMIN = "admin"
        READ_ONLY = "read-only", "Read-only"

    community = models.ForeignKey(Community, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MODERATOR)

    veils_worst = models.BooleanField("veil the worst text until I ask for it", default=False)
    masks_slurs = models.BooleanField("mask slurs", default=False)
    avoided_categories = models.JSONField(default=list, blank=True)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "user"], name="one_membership")]

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN

    @property
    def decides(self) -> bool:
        return self.role != self.Role.READ_ONLY

    @property
    def sees_figures(self) -> bool:
        return self.role != self.Role.MODERATOR

    @property
    def longest_sanction(self) -> int | None:
        """In days. None if they may ban for good."""
        return None if self.is_admin or self.community.moderators_ban_for_good else 365

    @cached_property
    def team_ids(self) -> set[int]:
        return set(self.team_memberships.values_list("team", flat=True))

    @property
    def has_veils(self) -> bool:
        return self.veils_worst or bool(self.avoided_categories)
