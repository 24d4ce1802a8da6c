"""Make, replace and revoke a community's API keys."""

from django.utils import timezone

from moderation.models import ApiKey, Community
from moderation.models.credential import OVERLAP
from moderation.record.admin_log import Actor, Area, log, values_of
from moderation.record.locks import writing


def make_key(community: Community, by: Actor, name: str, **limits: bool) -> str:
    """Return the new key's secret."""
    with writing(community.pk):
        log(community, by, Area.KEYS, f"Made the key “{name}”", after=limits)
        return ApiKey.issue(community=community, name=name, **limits)


def rotate_key(key: ApiKey, by: Actor) -> str:
    """Return a new secret. The old key works for a while longer."""
    with writing(key.community_id):
        before = values_of(key, "expires_at")
        key.expires_at = key.expires_at or timezone.now() + OVERLAP
        key.save(update_fields=["expires_at"])
        action = f"Rotated the key “{key.name}”"
        log(key.community, by, Area.KEYS, action, before, values_of(key, "expires_at"))
        return ApiKey.issue(
            community=key.community, **values_of(key, "name", "scoring_only", "suggests")
        )


def revoke_key(key: ApiKey, by: Actor) -> None:
    with writing(key.community_id):
        if ApiKey.objects.filter(pk=key.pk).delete()[0]:
            before = values_of(key, "scoring_only", "created_at")
            log(key.community, by, Area.KEYS, f"Revoked the key “{key.name}”", before)
