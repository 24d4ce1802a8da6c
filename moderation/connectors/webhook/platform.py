"""How an admin sets up a webhook."""

from moderation.connectors.forms import Address, ConnectionForm
from moderation.connectors.platform import Platform
from moderation.connectors.webhook.connector import Webhook, new_secret


class WebhookForm(ConnectionForm):
    address = Address("Endpoint", help_text="It gets a signed POST for each change of status.")


WEBHOOK = Platform(
    "webhook",
    "Webhook",
    "Add a webhook",
    WebhookForm,
    Webhook,
    new_secret=new_secret,
    most=10,
    starts_in_trial=False,
    panel="connectors/webhook.html",
)
