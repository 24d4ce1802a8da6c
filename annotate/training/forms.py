from typing import Any

from django import forms
from django.conf import settings

from annotate.training.earned import PRECISIONS
from ml.neural import NEEDS_THE_EXTRA
from ml.training.recipes import DEFAULT, ENCODERS, RECIPES, is_installed, options_of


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

    def clean_recipe(self) -> str:
        recipe: str = self.cleaned_data["recipe"]
        if not is_installed(recipe):
            raise forms.ValidationError(NEEDS_THE_EXTRA)
        return recipe

    def options(self) -> dict[str, Any]:
        taken = options_of(self.cleaned_data["recipe"])
        return {name: value for name, value in self.cleaned_data.items() if value and name in taken}


class PrecisionForm(forms.Form):
    precision = forms.TypedChoiceField(choices=[(one, one) for one in PRECISIONS], coerce=float)
    # The hourly cap that the offer named.
    cap = forms.IntegerField(required=False, min_value=0, max_value=10**6)

    def chosen(self, otherwise: float) -> float:
        return self.cleaned_data["precision"] if self.is_valid() else otherwise
