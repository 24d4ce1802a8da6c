"""What forms share."""

import json
from collections.abc import Callable
from typing import Any, cast

from django import forms
from django.http import HttpRequest

from moderation.record.errors import Refused


def cleaned(form: forms.Form) -> dict[str, Any]:
    """Return a form's values, or raise Refused: for forms with no place to show an error."""
    if not form.is_valid():
        raise Refused(str(next(iter(form.errors.values()))[0]))
    return form.cleaned_data


class Paragraphs(forms.CharField):
    """Text of several lines. A browser sends each break as two characters, which count as one."""

    def to_python(self, value: Any) -> str | None:
        return super().to_python(value and value.replace("\r\n", "\n"))


class EditForm(forms.BaseForm):
    """A mixin for editing stored values. It overwrites none that changed after it was shown."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = {name: self[name].initial for name in self.fields}
        self.fields["shown"] = forms.JSONField(
            required=False, initial=self._stored, widget=forms.HiddenInput
        )

    def clean(self) -> None:
        super().clean()
        shown = self.cleaned_data.pop("shown", None)
        # If the form is shown again, it is shown as things stand now.
        self.data = data = cast(Any, self.data).copy()
        data["shown"] = json.dumps(self._stored)
        for name, stored in self._stored.items():
            was = shown.get(name, stored) if isinstance(shown, dict) else stored
            if was == stored or name not in self.cleaned_data:
                continue
            if self.cleaned_data[name] == was:
                self.cleaned_data[name] = data[name] = stored
            elif self.cleaned_data[name] != stored:
                now = "nothing" if stored in (None, "") else stored
                self.add_error(
                    name,
                    f"This has been changed to {now} meanwhile. Save again to replace that.",
                )

    @property
    def changes(self) -> dict[str, Any]:
        return {
            name: self.cleaned_data[name]
            for name, stored in self._stored.items()
            if self.cleaned_data[name] != stored
        }


def accepted(form: forms.BaseForm, action: Callable[..., object]) -> bool:
    """Call the action with a valid form's values. If it refuses, show why on the form."""
    if form.is_valid():
        try:
            action(**form.cleaned_data)
        except Refused as error:
            form.add_error(error.field, str(error))
    return form.is_valid()


def posted(request: HttpRequest) -> Any:
    """Return the data to bind a form to. A POST with nothing in it is still one."""
    return request.POST if request.method == "POST" else None


def posted_ids(request: HttpRequest, name: str) -> set[int]:
    return {int(id) for id in request.POST.getlist(name) if id.isdecimal() and len(id) < 19}
