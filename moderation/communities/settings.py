"""Change a community's settings, and log the change."""

from typing import Any

from moderation.models import Community, Event, Member
from moderation.record.change import changing


def change_settings(member: Member, **values: Any) -> None:
    """Set fields of the community. The log names them, and gives the value of each number."""
    if not values:
        return
    with changing(member.community) as change:
        Community.objects.filter(pk=member.community_id).update(**values)
        details = {name: "changed" if isinstance(v, str) else v for name, v in values.items()}
        change.log(Event.Kind.POLICY_CHANGED, by=member.user, details=details)
