from django import forms

from moderation.communities.settings_page import CommunityForm
from moderation.models import Community, Rule, WatchedPhrase
from moderation.web.forms import Paragraphs


class PolicyForm(CommunityForm):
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
        lowest = 0.0
        for name in ("review_threshold", "hold_threshold", "remove_threshold"):
            if (threshold := self.cleaned_data.get(name)) is None:
                continue
            if threshold < lowest:
                self.add_error(
                    name, f"Must be at least {lowest}: it is stricter than the one before."
                )
            lowest = threshold


class RuleForm(forms.ModelForm):
    class Meta:
        model = Rule
        fields = ["title", "text"]
        field_classes = {"text": Paragraphs}
        widgets = {"text": forms.Textarea({"rows": 2})}


class WatchForm(forms.ModelForm):
    class Meta:
        model = WatchedPhrase
        fields = ["phrase", "holds"]


class SupportForm(CommunityForm):
    class Meta:
        model = Community
        fields = ["support_message"]
        field_classes = {"support_message": Paragraphs}
        widgets = {"support_message": forms.Textarea({"rows": 6})}
