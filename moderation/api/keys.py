"""Make, replace and revoke a community's API keys."""

from django.utils import timezone

from moderation.models import ApiKey, Community
from moderation.models.credential import OVERLAP
from moderation.record.admin_log import Actor, Area, log, values_of
from moderation.record.locks import writing


def make_key(community: Community, by: Actor, name: str, scoring_only: bool = False) -> str:
    """Return the new key's secret."""
    with writing(community.pk):
        log(
            community, by, Area.KEYS, f"Made the key “{name}”", after={"scoring_only": scoring_only}
        )
        return ApiKey.issue(community=community, name=name, scoring_only=scoring_only)


def rotate_key(key: ApiKey, by: Actor) -> str:
    """Return a new secret. The old key works for a while longer."""
    with writing(key.community_id):
        before = values_of(key, "expires_at")
        key.expires_at = key.expires_at or timezone.now() + OVERLAP
        key.save(update_fields=["expires_at"])
        action = f"Rotated the key “{key.name}”"
        log(key.community, by, Area.KEYS, action, before, values_of(key, "expires_at"))
        return ApiKey.issue(community=key.community, name=key.name, scoring_only=key.scoring_only)


def revoke_key(key: ApiKey, by: Actor) -> None:
    with writing(key.community_id):
        if ApiKey.objects.filter(pk=key.pk).delete()[0]:
            before = values_of(key, "scoring_only", "created_at")
            log(key.community, by, Area.KEYS, f"Revoked the key “{key.name}”", before)
