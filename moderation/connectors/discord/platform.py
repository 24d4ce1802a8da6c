"""How an admin sets up a Discord connection."""

from django import forms

from moderation.connectors.forms import ConnectionForm, Secret
from moderation.connectors.platform import Platform


class DiscordForm(ConnectionForm):
    address = forms.RegexField(
        r"\A[0-9]{15,20}\Z",
        label="Server ID",
        help_text="Right-click the server, in developer mode.",
    )
    secret = Secret(
        "Bot token",
        help_text="Make a bot in the Developer Portal, turn on its Message Content Intent, and "
        "invite it with Read Message History and Manage Messages. "
        "The operator runs it with the command flagdesk discord.",
    )


DISCORD = Platform(
    "discord",
    "Discord",
    "Connect Discord",
    DiscordForm,
    connector=None,
    run_by="the Discord bot",
    note="Discord's terms forbid training on its messages and profiling its users, so Flagdesk "
    "does neither. Your decisions on them will not teach the model.",
)
