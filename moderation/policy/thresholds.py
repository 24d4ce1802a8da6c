"""Offer automatic removal when a connector is set up."""

from moderation.communities.settings import change_settings
from moderation.models import Member
from moderation.record.admin_log import Area

OFFERED_REMOVAL = 0.8


def offer_automatic_removal(member: Member) -> None:
    """Set a removal threshold no lower than the others, unless there is one."""
    if (community := member.community).remove_threshold is None:
        lower = (community.review_threshold, community.hold_threshold or 0)
        change_settings(
            community, member.user, Area.POLICY, remove_threshold=max(OFFERED_REMOVAL, *lower)
        )
