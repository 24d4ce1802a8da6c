"""Add to and delete from the watch list."""

from moderation.models import Community


def watch(community: Community, phrase: str, holds: bool) -> None:
    community.watch_list.update_or_create(phrase=phrase, defaults={"holds": holds})


def unwatch(community: Community, phrase_id: int) -> None:
    community.watch_list.filter(pk=phrase_id).delete()
