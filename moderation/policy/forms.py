"""The forms for thresholds, rules and the message of support."""

from typing import Any

from django import forms

from moderation.communities.settings_page import CommunityForm
from moderation.models import Community, Rule
from moderation.record.admin_log import Area
from moderation.record.text import storable
from moderation.web.forms import EditForm, Paragraphs

_MOST_EXAMPLES = 500
_LONGEST_EXAMPLE = 5000


class PolicyForm(CommunityForm):
    area = Area.POLICY

    class Meta:
        model = Community
        fields = [
            "name",
            "review_threshold",
            "hold_threshold",
            "remove_threshold",
            "removal_cap",
            "reviews_unchecked",
        ]

    def clean(self) -> None:
        super().clean()
        check_order(self)


def check_order(form: forms.BaseForm) -> None:
    lowest = 0.0
    for name in ("review_threshold", "hold_threshold", "remove_threshold"):
        if (threshold := form.cleaned_data.get(name)) is None:
            continue
        if threshold < lowest:
            form.add_error(name, f"Must be at least {lowest}: it is stricter than the one before.")
        lowest = threshold


class Examples(forms.Field):
    """Texts, one a line."""

    widget = forms.Textarea({"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        texts = value if isinstance(value, list) else str(value or "").splitlines()
        if not all(isinstance(text, str) for text in texts):
            raise forms.ValidationError("Give a list of texts, each in quotes.")
        if len(texts) > _MOST_EXAMPLES or any(len(text) > _LONGEST_EXAMPLE for text in texts):
            raise forms.ValidationError(
                f"At most {_MOST_EXAMPLES}, of {_LONGEST_EXAMPLE:,} characters each."
            )
        return [" ".join(storable(text).split()) for text in texts if text.strip()]


class RuleForm(forms.ModelForm):
    breaks = Examples(
        label="Comments that break it",
        required=False,
        help_text="Optional, one a line. Five of each kind is a good start.",
    )
    fine = Examples(label="Comments that come close, but are fine", required=False)

    class Meta:
        model = Rule
        fields = ["title", "text", "breaks", "fine"]
        field_classes = {"text": Paragraphs}
        widgets = {"text": forms.Textarea({"rows": 2})}


class EditRuleForm(EditForm, RuleForm):
    pass


class SupportForm(CommunityForm):
    class Meta:
        model = Community
        fields = ["support_message"]
        field_classes = {"support_message": Paragraphs}
        widgets = {"support_message": forms.Textarea({"rows": 6})}
