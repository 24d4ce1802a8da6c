from functools import cache
from typing import Any

from django import forms

from annotate.desk.filters import POLICY, Filters
from annotate.display.wording import CATEGORY_NAMES
from moderation.models import Community, Member, User, Verdict
from moderation.models.case import NOTE_LENGTH
from moderation.models.comment import ID_LENGTH
from moderation.record.languages import LANGUAGES, language_name
from moderation.web.forms import Paragraphs

_LARGEST_ID = 2**63 - 1
# Nearly every case is toxic, so that one is no use to filter on or to opt out of.
_CATEGORIES = [(key, name.capitalize()) for key, name in CATEGORY_NAMES.items() if key != "toxic"]


@cache
def _languages() -> list[tuple[str, str]]:
    named = [(code, language_name(code)) for code in LANGUAGES]
    return [("", "Any"), *sorted(named, key=lambda pair: pair[1])]


class FilterForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=200)
    everything = forms.BooleanField(label="Decided and unflagged too", required=False)
    reason = forms.SlugField(label="Reported for", required=False, widget=forms.Select)
    category = forms.ChoiceField(required=False, choices=[("", "Any"), *_CATEGORIES])
    score = forms.FloatField(label="Score from", required=False, min_value=0, max_value=1)
    author = forms.CharField(required=False, max_length=ID_LENGTH, strip=False)
    thread = forms.CharField(required=False, max_length=ID_LENGTH, strip=False)
    channel = forms.CharField(required=False, max_length=ID_LENGTH)
    language = forms.ChoiceField(required=False, choices=_languages)
    team = forms.IntegerField(
        required=False, min_value=1, max_value=_LARGEST_ID, widget=forms.Select
    )
    decided_by = forms.RegexField(rf"^({POLICY}|\d{{1,18}})$", required=False, widget=forms.Select)
    escalated = forms.BooleanField(label="Escalated only", required=False)
    stranded = forms.BooleanField(label="Nobody can take it", required=False)

    def filters(self) -> Filters:
        """Return the valid filters. The page shows an error beside each of the others."""
        self.is_valid()
        return Filters(**self.cleaned_data)

    def with_choices(self, community: Community) -> FilterForm:
        reasons = community.reasons.values_list("slug", "title")
        self.fields["reason"].widget.choices = [("", "Any reason"), *reasons]
        self.fields["decided_by"].widget.choices = deciders(community)
        teams = community.teams.filter(retired=False).values_list("pk", "name")
        self.fields["team"].widget.choices = [("", "Any"), *teams]
        return self


def deciders(community: Community) -> list[tuple[str, str]]:
    people = User.objects.filter(memberships__community=community).order_by("username")
    return [("", "Anyone"), (POLICY, "The policy"), *((str(p.pk), p.username) for p in people)]


def cursor(query: Any) -> int:
    """Read a page's `after`. A broken one gives the first page."""
    text = query.get("after", "")
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 18 else 0


class SeenField(forms.Field):
    """Comments and the versions that were shown, as "id:version" with spaces between."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[int, int]:
        try:
            pairs = (pair.split(":") for text in value or [] for pair in text.split())
            return {int(id) & _LARGEST_ID: int(version) for id, version in pairs}
        except ValueError:
            raise forms.ValidationError("The page sent something that it should not.") from None


class DecisionForm(forms.Form):
    seen = SeenField(error_messages={"required": "Select some comments first."})
    wave = SeenField(required=False)
    verdict = forms.ChoiceField(choices=Verdict.choices, required=False)
    rule = forms.IntegerField(required=False)
    support = forms.BooleanField(required=False)
    removes_copies = forms.BooleanField(required=False)
    # The ids of the rules that were shown.
    rules = forms.RegexField(r"^[0-9 ]*$", required=False)
    removed_for = forms.IntegerField(required=False, min_value=1, max_value=_LARGEST_ID)
    message = Paragraphs(required=False, max_length=NOTE_LENGTH)

    def clean(self) -> None:
        super().clean()
        # A button can send only one value.
        if self.cleaned_data.get("support"):
            self.cleaned_data["verdict"] = Verdict.KEEP
        if self.cleaned_data.get("rule") is not None:
            self.cleaned_data["verdict"] = Verdict.REMOVE
        elif not self.cleaned_data.get("verdict"):
            raise forms.ValidationError("Choose Keep or Remove.")


class ReversalForm(forms.Form):
    version = forms.IntegerField()


class EscalationForm(ReversalForm):
    team = forms.IntegerField(required=False, min_value=1, max_value=_LARGEST_ID)
    note = forms.CharField(required=False, max_length=NOTE_LENGTH)


class SanctionAppealForm(ReversalForm):
    verdict = forms.TypedChoiceField(choices=Verdict.choices, coerce=Verdict)
    message = Paragraphs(required=False, max_length=NOTE_LENGTH)


class SkipForm(forms.Form):
    case = forms.IntegerField(min_value=1, max_value=_LARGEST_ID)


class SaveQueueForm(forms.Form):
    name = forms.CharField(max_length=40)


class WellnessForm(forms.ModelForm):
    avoided_categories = forms.MultipleChoiceField(
        label="Do not give me cases with",
        choices=_CATEGORIES,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="They go to your colleagues, and are veiled wherever else you meet them.",
    )

    class Meta:
        model = Member
        fields = ["veils_worst", "masks_slurs", "avoided_categories"]
