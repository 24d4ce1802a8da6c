from django import forms
from django.conf import settings

from moderation.models import ApiKey, Community, Member, Reason, Rule, WatchedPhrase


class NewCommunityForm(forms.ModelForm):
    class Meta:
        model = Community
        fields = ["name", "slug", "base"]


class PolicyForm(forms.ModelForm):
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


class PublicFormForm(forms.ModelForm):
    class Meta:
        model = Community
        fields = ["public_form"]


class AlertsForm(forms.ModelForm):
    alert_webhook = forms.URLField(
        label="Chat webhook",
        required=False,
        max_length=500,
        assume_scheme="https",
        help_text="An incoming webhook of Slack, Mattermost or Discord.",
    )

    class Meta:
        model = Community
        fields = ["alert_email", "alert_webhook", "overdue_hours"]

    def clean_alert_email(self) -> str:
        address: str = self.cleaned_data["alert_email"]
        if address and not settings.CAN_SEND_EMAIL:
            raise forms.ValidationError("The site's operator has not set up e-mail (EMAIL_URL).")
        return address


class RuleForm(forms.ModelForm):
    class Meta:
        model = Rule
        fields = ["title", "text"]
        widgets = {"text": forms.Textarea({"rows": 2})}


class ReasonForm(forms.ModelForm):
    class Meta:
        model = Reason
        fields = ["title", "slug", "urgent"]


class WatchForm(forms.ModelForm):
    class Meta:
        model = WatchedPhrase
        fields = ["phrase", "holds"]


class MemberForm(forms.Form):
    name = forms.CharField(max_length=150)
    role = forms.ChoiceField(choices=Member.Role.choices)


class KeyForm(forms.ModelForm):
    class Meta:
        model = ApiKey
        fields = ["name", "scoring_only"]


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=80)


class RetentionForm(forms.ModelForm):
    class Meta:
        model = Community
        fields = ["retention_days"]
