from typing import Any

from django import forms
from django.core.validators import RegexValidator, URLValidator

from moderation.actions.communities import OFFERED_REMOVAL
from moderation.models import Connection

# These go into headers.
_PLAIN = RegexValidator(r"\A[!-~]+\Z", "Use plain letters, digits and signs, with no spaces.")


class Address(forms.URLField):
    # Django's own check refuses a bare host name, such as a compose service's.
    default_validators = [RegexValidator(r"\Ahttps?://[^\s/@]+(/\S*)?\Z", URLValidator.message)]

    def __init__(self, label: str, **more: Any) -> None:
        super().__init__(label=label, max_length=500, assume_scheme="https", **more)


class Secret(forms.CharField):
    def __init__(self, label: str, **more: Any) -> None:
        widget = forms.PasswordInput({"autocomplete": "off"})
        super().__init__(label=label, max_length=200, validators=[_PLAIN], widget=widget, **more)


class ConnectionForm(forms.Form):
    """A secret is never shown and always asked for, so it cannot be sent to a new address."""

    def __init__(self, data: Any, of: Connection | None = None) -> None:
        super().__init__(
            data, initial={"address": of.address, "username": of.username} if of else None
        )
        if of:
            self.fields.pop("removes", None)


class WebhookForm(ConnectionForm):
    address = Address("Endpoint", help_text="It gets a signed POST for each change of status.")


class DiscourseForm(ConnectionForm):
    address = Address("The forum's address")
    secret = Secret("API key", help_text="Make one under Admin → API keys, for a single user.")
    username = forms.CharField(
        label="The key's user",
        max_length=60,
        validators=[_PLAIN],
        help_text="A moderator's account that no person uses. Flagdesk reads all that it can see.",
    )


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


FORMS = {"webhook": WebhookForm, "discourse": DiscourseForm, "discord": DiscordForm}
