"""How an admin sets up a Discourse connection."""

from django import forms

from moderation.connectors.discourse.connector import Discourse
from moderation.connectors.forms import PLAIN, Address, ConnectionForm, Secret
from moderation.connectors.platform import Platform


class DiscourseForm(ConnectionForm):
    address = Address("The forum's address")
    secret = Secret("API key", help_text="Make one under Admin → API keys, for a single user.")
    username = forms.CharField(
        label="The key's user",
        max_length=60,
        validators=[PLAIN],
        help_text="A moderator's account that no person uses. Only public categories are read.",
    )


DISCOURSE = Platform("discourse", "Discourse", "Connect Discourse", DiscourseForm, Discourse)
