"""What forms share."""

from typing import Any

from django import forms

from moderation.record.errors import Refused


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For forms that a page fills in itself, which have no place to show a field's error."""
    if not form.is_valid():
        raise Refused(str(next(iter(form.errors.values()))[0]))
    return form.cleaned_data
