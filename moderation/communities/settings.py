"""Change a community's settings, and log the change."""

from typing import Any

from moderation.models import Community
from moderation.record.admin_log import Actor, Area, log_change
from moderation.record.locks import writing


def change_settings(
    community: Community, by: Actor, area: Area = Area.SETTINGS, **values: Any
) -> None:
    """Set fields of the community."""
    if not values:
        return
    with writing(community.pk):
        stored = Community.objects.filter(pk=community.pk)
        log_change(community, by, area, "Changed settings", stored.values(*values).get(), values)
        stored.update(**values)
