"""How an admin sets up a WordPress connection."""

from django import forms

from moderation.connectors.forms import Address, ConnectionForm, Secret
from moderation.connectors.platform import Platform
from moderation.connectors.wordpress.connector import WordPress


class WordPressForm(ConnectionForm):
    address = Address("The site's address")
    username = forms.CharField(label="User name", max_length=60, help_text="Of an Editor.")
    secret = Secret(
        "Application password", help_text="That user makes one at the foot of their profile page."
    )


WORDPRESS = Platform(
    "wordpress",
    "WordPress",
    "Connect WordPress",
    WordPressForm,
    WordPress,
    lacks=("warn", "mute", "ban"),
    note="A removed comment goes to WordPress's trash, which it empties after 30 days by default. "
    "WordPress has no way to write to, mute or ban a commenter.",
)
