"""Members who get the cases that are routed to them."""

from django.db import models

from moderation.models.community import Alerted, Community
from moderation.models.member import Member


class Team(Alerted):
    community = models.ForeignKey(Community, models.CASCADE, related_name="teams", db_index=False)
    # Automations name it, so it never changes.
    name = models.CharField(max_length=40)
    # Never deleted, as comments and closed cases refer to it.
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["community", "name"], condition=models.Q(retired=False), name="one_team"
            )
        ]


class TeamMembership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="team_memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "member"], name="one_in_a_team")]
