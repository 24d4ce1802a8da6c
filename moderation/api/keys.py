"""Replace an API key without an outage."""

from django.utils import timezone

from moderation.models import ApiKey
from moderation.models.credential import OVERLAP
from moderation.record.locks import writing


def rotate_key(key: ApiKey) -> str:
    """Return a new secret. The old key works for a while longer."""
    with writing(key.community_id):
        key.expires_at = key.expires_at or timezone.now() + OVERLAP
        key.save(update_fields=["expires_at"])
        return ApiKey.issue(community=key.community, name=key.name, scoring_only=key.scoring_only)
