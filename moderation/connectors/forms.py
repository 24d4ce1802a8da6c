"""What the forms for setting up a connection share."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator, URLValidator

from moderation.models import Connection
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
        super().__init__(label=label, max_length=500, validators=[PLAIN], widget=widget, **more)

    def to_python(self, value: Any) -> str | None:
        # WordPress shows its passwords in groups of four.
        return super().to_python(value and value.replace(" ", ""))


class ConnectionForm(EditForm, forms.Form):
    """A secret is never shown and always asked for, so it cannot be sent to a new address."""

    def __init__(self, data: Any, of: Connection | None = None) -> None:
        stored = {"address": of.address, "username": of.username, **of.options} if of else None
        super().__init__(data, initial=stored)

    def fields_to_store(self) -> dict[str, Any]:
        options = dict(self.cleaned_data)
        own = {
            name: options.pop(name) for name in ("address", "username", "secret") if name in options
        }
        return own | {"options": options}
