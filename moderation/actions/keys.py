"""Replace an API key without an outage."""

from django.utils import timezone

from moderation.actions.connections import OVERLAP
from moderation.actions.locks import writing
from moderation.models import ApiKey


def rotate_key(key: ApiKey) -> str:
    """Return a new secret. The old key works for a while longer."""
    with writing(key.community_id):
        key.expires_at = key.expires_at or timezone.now() + OVERLAP
        key.save(update_fields=["expires_at"])
        return ApiKey.issue(community=key.community, name=key.name, scoring_only=key.scoring_only)
