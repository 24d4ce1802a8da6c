from typing import Any

from django import forms
from django.core.validators import FileExtensionValidator

from annotate.labelling.uploads import Table, read_upload
from annotate.models import LabellingJob
from annotate.models.labelling import MOST_ITEMS
from moderation.files.tables import BadFile
from moderation.intake.incoming import Incoming
from moderation.models import Community
from moderation.web.forms import EditForm, Paragraphs

Kind = LabellingJob.Kind

_MOST_CHOSEN = 1000


class AboutJobForm(forms.ModelForm):
    class Meta:
        model = LabellingJob
        fields = ["name", "people", "guidelines"]
        field_classes = {"guidelines": Paragraphs}
        widgets = {"guidelines": forms.Textarea({"rows": 3})}

    def __init__(self, community: Community, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._members = community.members.count()

    def clean_people(self) -> int:
        if (people := self.cleaned_data["people"]) > self._members:
            raise forms.ValidationError(f"At most {self._members}: there are no more members.")
        return int(people)


class EditJobForm(EditForm, AboutJobForm):
    pass


class JobForm(AboutJobForm):
    field_order = ["name", "kind", "size"]

    kind = forms.ChoiceField(
        label="Which comments",
        choices=[(kind.value, kind.label) for kind in Kind if kind != Kind.SECOND_OPINION],
        initial=Kind.TEACH,
        widget=forms.RadioSelect,
    )
    size = forms.IntegerField(label="How many", initial=200, min_value=1, max_value=MOST_ITEMS)

    def clean(self) -> None:
        super().clean()
        sent: dict[str, Any] = self.cleaned_data
        if sent.get("kind") == Kind.TEACH and sent.get("size", 0) > _MOST_CHOSEN:
            self.add_error(
                "size", f"At most {_MOST_CHOSEN:,}. The model picks best in small rounds."
            )


class UploadForm(forms.Form):
    """The file comes with every preview and again at the end, so that none is kept in between."""

    use_required_attribute = False

    file = forms.FileField(
        validators=[FileExtensionValidator(["csv", "tsv", "txt", "xlsx", "json", "jsonl", "gz"])],
        help_text=f"CSV, Excel or JSON Lines, gzipped or not; up to {MOST_ITEMS:,} rows.",
    )
    has_header = forms.NullBooleanField()
    text_column = forms.CharField(required=False, strip=False)
    id_column = forms.CharField(required=False, strip=False, empty_value=None)

    table: Table | None = None
    comments: list[Incoming]

    def clean(self) -> None:
        sent = self.cleaned_data
        if "file" not in sent:
            return
        try:
            self.table = table = read_upload(sent["file"], sent["has_header"])
            # What was picked for another file, or with another header, is guessed afresh.
            is_picked = "text_column" in self.data and sent["text_column"] in table.columns
            self.text = sent["text_column"] if is_picked else table.likely_text
            picked = self.data.get("id_column", "id") if is_picked else "id"
            self.id = picked if picked in table.columns else None
            self.comments = table.comments(self.text, self.id)
        except BadFile as error:
            self.add_error("file", f"Nothing was loaded: {error}.")
        else:
            if not self.comments:
                self.add_error("file", "That column holds no text.")

    @property
    def skipped(self) -> int:
        return len(self.table.rows) - len(self.comments) if self.table else 0


class SpotChecksForm(EditForm, forms.Form):
    serves_teaching_cases = Community._meta.get_field("serves_teaching_cases").formfield()
    second_opinion = forms.FloatField(
        label="Second opinions, %",
        min_value=0,
        max_value=100,
        help_text="Of the cases that moderators decide.",
    )
