"""What the forms for setting up a connection share."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator, URLValidator

from moderation.models import Connection, Member
from moderation.web.forms import EditForm

# These go into headers.
PLAIN = RegexValidator(r"\A[!-~]+\Z", "Use plain letters, digits and signs, with no spaces.")


class Address(forms.URLField):
    # Django's own check refuses a bare host name, such as a compose service's.
    default_validators = [RegexValidator(r"\Ahttps?://[^\s/@]+(/\S*)?\Z", URLValidator.message)]

    def __init__(self, label: str, **more: Any) -> None:
        super().__init__(label=label, max_length=500, assume_scheme="https", **more)


class Secret(forms.CharField):
    def __init__(self, label: str, **more: Any) -> None:
        widget = forms.PasswordInput({"autocomplete": "off"})
        super().__init__(label=label, max_length=200, validators=[PLAIN], widget=widget, **more)


class ConnectionForm(EditForm, forms.Form):
    """A secret is never shown and always asked for, so it cannot be sent to a new address."""

    def __init__(self, data: Any, of: Connection | None = None) -> None:
        super().__init__(
            data, initial={"address": of.address, "username": of.username} if of else None
        )

    def fields_to_store(self) -> dict[str, Any]:
        return self.cleaned_data

    def after_connecting(self, member: Member) -> None:
        """Do what else the admin asked for on this form."""
