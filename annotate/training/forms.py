from typing import Any

from django import forms
from django.conf import settings

from ml.training.recipes import DEFAULT, ENCODERS, RECIPES, options_of


class RecipeForm(forms.Form):
    recipe = forms.ChoiceField(
        choices=[(name, f"{name}: {about}") for name, about in RECIPES.items()],
        widget=forms.RadioSelect,
        initial=DEFAULT,
    )
    encoder = forms.ChoiceField(
        choices=lambda: [(name, name) for name in [*ENCODERS, *settings.ENCODERS]],
        required=False,
        help_text="For comments that are not in English, pick a multilingual one.",
    )
    frozen = forms.BooleanField(label="Freeze the encoder: faster, and less exact", required=False)

    def options(self) -> dict[str, Any]:
        taken = options_of(self.cleaned_data["recipe"])
        return {name: value for name, value in self.cleaned_data.items() if value and name in taken}
