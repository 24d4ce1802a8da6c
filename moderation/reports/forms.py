"""The forms on which community users report a comment."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from moderation.communities.create import FIRST_REASONS
from moderation.intake.incoming import Incoming
from moderation.models import Community, Reason
from moderation.reports.pasted import stored_comment, unverified
from moderation.web.once import new_token
from moderation.web.public import text_box

_PASTED_LENGTH = 10_000


def reason_title(reason: Reason) -> str:
    """Return the reason's title: translated if it is Flagdesk's own, or else as written."""
    return gettext(reason.title) if reason.title in FIRST_REASONS.values() else reason.title


class CorrectionForm(forms.Form):
    reason = forms.ModelChoiceField(
        Reason.objects.none(),
        label=_("What is wrong with it?"),
        to_field_name="slug",
        widget=forms.RadioSelect,
    )
    note = text_box(_("Anything the moderators should know? (optional)"), required=False)

    def __init__(self, community: Community, data: Any) -> None:
        super().__init__(data)
        self.community = community
        reason: Any = self.fields["reason"]
        reason.queryset = community.reasons.filter(retired=False)
        reason.label_from_instance = reason_title


class ReportForm(CorrectionForm):
    email = forms.EmailField(
        label=_("Your e-mail address, to hear the outcome (optional)"),
        required=False,
        max_length=254,
    )
    # Sending one form twice is one report. Another form from the same address may be someone else.
    visit = forms.SlugField(
        max_length=32, required=False, initial=new_token, widget=forms.HiddenInput
    )

    def __init__(self, community: Community, data: Any) -> None:
        super().__init__(community, data)
        if not settings.CAN_SEND_EMAIL:
            del self.fields["email"]


class PublicReportForm(ReportForm):
    field_order = ["comment", "text"]
    # PostgreSQL indexes links, up to a length in bytes.
    comment = forms.CharField(label=_("The comment's link"), max_length=500)
    text = text_box(_("What it says"), _PASTED_LENGTH, required=False)

    def clean(self) -> None:
        super().clean()
        # If it is stored, what was pasted is left aside: moderators see the platform's own text.
        if named := self.cleaned_data.get("comment"):
            self.cleaned_data["comment"] = stored_comment(self.community, named) or self._pasted(
                named
            )

    def _pasted(self, link: str) -> Incoming | None:
        text = self.cleaned_data.get("text")
        if not link.lower().startswith(("http://", "https://")):
            self.add_error("comment", _("Give the whole link, beginning with https://"))
        elif not text and "text" not in self.errors:
            self.add_error("text", _("Paste the comment's text here."))
        return unverified(link, text) if text else None
