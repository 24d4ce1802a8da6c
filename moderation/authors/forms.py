from django import forms

from moderation.models import Sanction

REASON_LENGTH = 500
MOST_DAYS = 3650


class SanctionForm(forms.Form):
    kind = forms.ChoiceField(choices=Sanction.Kind.choices)
    reason = forms.CharField(max_length=REASON_LENGTH)
    days = forms.IntegerField(required=False, min_value=1, max_value=MOST_DAYS)
    clears = forms.BooleanField(required=False)
