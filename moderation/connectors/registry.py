"""Every platform that Flagdesk connects to."""

from moderation.connectors.discord.platform import DISCORD
from moderation.connectors.discourse.platform import DISCOURSE
from moderation.connectors.matrix.platform import MATRIX
from moderation.connectors.platform import Platform
from moderation.connectors.webhook.platform import WEBHOOK
from moderation.connectors.wordpress.platform import WORDPRESS
from moderation.models import Author

PLATFORMS = {one.kind: one for one in (WEBHOOK, WORDPRESS, MATRIX, DISCOURSE, DISCORD)}


def platform_of(author: Author) -> Platform | None:
    """Return the platform whose connector stored the author, if one did."""
    kind, slash, _ = author.external_id.partition("/")
    return PLATFORMS.get(kind) if slash else None
