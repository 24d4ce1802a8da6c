"""Add to and delete from the watch list."""

from moderation.models import Community
from moderation.record.errors import Refused


def watch(community: Community, phrase: str, holds: bool) -> None:
    if not community.watch_list.get_or_create(phrase=phrase, defaults={"holds": holds})[1]:
        raise Refused("This is on the list already. Delete it there first to change it.", "phrase")


def unwatch(community: Community, phrase_id: int) -> None:
    community.watch_list.filter(pk=phrase_id).delete()
