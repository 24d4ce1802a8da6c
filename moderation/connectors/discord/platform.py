"""How an admin sets up a Discord connection."""

from typing import Any

from django import forms

from moderation.connectors.forms import ConnectionForm, Secret
from moderation.connectors.platform import Platform
from moderation.models import Connection, Member
from moderation.policy.thresholds import OFFERED_REMOVAL, offer_automatic_removal


class DiscordForm(ConnectionForm):
    address = forms.RegexField(
        r"\A[0-9]{15,20}\Z",
        label="Server ID",
        help_text="Right-click the server, in developer mode.",
    )
    secret = Secret(
        "Bot token",
        help_text="Make a bot in the Developer Portal, turn on its Message Content Intent, and "
        "invite it with Manage Messages. The operator runs it with the command flagdesk discord.",
    )
    removes = forms.BooleanField(
        label=f"Remove messages that score {OFFERED_REMOVAL} or more, with no review",
        required=False,
    )

    def __init__(self, data: Any, of: Connection | None = None) -> None:
        super().__init__(data, of)
        if of:
            del self.fields["removes"]

    def fields_to_store(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("address", "secret")}

    def after_connecting(self, member: Member) -> None:
        if self.cleaned_data["removes"]:
            offer_automatic_removal(member)


DISCORD = Platform(
    "discord",
    "Discord",
    "Connect Discord",
    DiscordForm,
    connector=None,
    run_by="the Discord bot",
    note="Discord's terms forbid training on its messages and profiling its users, "
    "so Flagdesk does neither.",
)
