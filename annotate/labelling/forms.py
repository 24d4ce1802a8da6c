import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from django import forms
from django.core.validators import FileExtensionValidator

from annotate.models import LabellingJob
from annotate.models.labelling import MOST_ITEMS
from moderation.files.cells import as_chat
from moderation.files.comments import CommentRows
from moderation.files.tables import BadFile, read_rows
from moderation.intake.incoming import Incoming
from moderation.record.text import storable
from moderation.web.forms import EditForm, Paragraphs

Kind = LabellingJob.Kind

_MOST_CHOSEN = 1000
_MEGABYTES = 20


class JobForm(forms.ModelForm):
    field_order = ["name", "kind", "size", "file"]

    kind = forms.ChoiceField(
        label="Which comments",
        choices=[(kind.value, kind.label) for kind in Kind if kind not in LabellingJob.SPOT_CHECKS],
        initial=Kind.TEACH,
        widget=forms.RadioSelect,
    )
    size = forms.IntegerField(label="How many", initial=200, min_value=1, max_value=MOST_ITEMS)
    file = forms.FileField(
        required=False,
        validators=[FileExtensionValidator(["csv", "tsv", "txt", "xlsx", "json", "jsonl"])],
        help_text=f"CSV, Excel or JSON Lines with a column named text; up to {MOST_ITEMS:,} rows.",
    )

    class Meta:
        model = LabellingJob
        fields = ["name", "people", "guidelines"]
        field_classes = {"guidelines": Paragraphs}
        widgets = {"guidelines": forms.Textarea({"rows": 3})}

    def clean_file(self) -> list[Incoming]:
        if not (upload := self.cleaned_data["file"]):
            return []
        if upload.size > _MEGABYTES * 2**20:
            raise forms.ValidationError(f"The file is over {_MEGABYTES} MB.")
        with tempfile.NamedTemporaryFile(suffix=Path(upload.name).suffix) as file:
            file.writelines(upload.chunks())
            file.flush()
            try:
                return _comments_in(Path(file.name))
            except BadFile as error:
                raise forms.ValidationError(f"Nothing was loaded: {error}") from None

    def clean(self) -> None:
        super().clean()
        sent: dict[str, Any] = self.cleaned_data
        if "file" in sent and (sent.get("kind") == Kind.FILE) != bool(sent["file"]):
            self.add_error("file", "Choose “An uploaded file”, and a file with some rows.")
        if sent.get("kind") == Kind.TEACH and sent.get("size", 0) > _MOST_CHOSEN:
            self.add_error(
                "size", f"At most {_MOST_CHOSEN:,}. The model picks best in small rounds."
            )


class SharesForm(EditForm, forms.Form):
    audit = forms.FloatField(
        label="Audit, %",
        min_value=0,
        max_value=100,
        help_text="Of what the policy lets through or removes by itself.",
    )
    second_opinion = forms.FloatField(
        label="Second opinions, %",
        min_value=0,
        max_value=100,
        help_text="Of the cases that moderators decide.",
    )


def _comments_in(path: Path) -> list[Incoming]:
    rows, comments = CommentRows(), []
    for line, row in islice(read_rows(path, megabytes=5 * _MEGABYTES), MOST_ITEMS + 1):
        # The id also depends on the text, so that it never meets a comment that is already here.
        name = row.pop("id", "")
        try:
            comment = rows.parse(as_chat(row))
        except ValueError as error:
            raise BadFile(f"line {line}: {error}") from None
        comments.append(replace(comment, id=f"upload/{comment.id}/{storable(str(name))[:200]}"))
    if len(comments) > MOST_ITEMS:
        raise BadFile(f"it has over {MOST_ITEMS:,} rows")
    return comments
