"""Every platform that Flagdesk connects to."""

from moderation.connectors.discord.platform import DISCORD
from moderation.connectors.discourse.platform import DISCOURSE
from moderation.connectors.webhook.platform import WEBHOOK

PLATFORMS = {platform.kind: platform for platform in (WEBHOOK, DISCOURSE, DISCORD)}
