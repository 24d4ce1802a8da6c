"""The forms on which community users report a comment."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from moderation.communities.create import FIRST_REASONS
from moderation.intake.incoming import Incoming
from moderation.models import Community, Reason, Revision
from moderation.reports.file import unverified
from moderation.web.public import text_box

_PASTED_LENGTH = 10_000


def reason_title(reason: Reason) -> str:
    """Flagdesk's own reasons are translated, and an admin's are shown as they were written."""
    return gettext(reason.title) if reason.title in FIRST_REASONS.values() else reason.title


class ReportForm(forms.Form):
    reason = forms.ModelChoiceField(
        Reason.objects.none(),
        label=_("What is wrong with it?"),
        to_field_name="slug",
        widget=forms.RadioSelect,
    )
    note = text_box(_("Anything the moderators should know? (optional)"), required=False)
    email = forms.EmailField(
        label=_("Your e-mail address, to hear the outcome (optional)"),
        required=False,
        max_length=254,
    )

    def __init__(self, community: Community, data: Any) -> None:
        super().__init__(data)
        self.community = community
        reason: Any = self.fields["reason"]
        reason.queryset = community.reasons.filter(retired=False)
        reason.label_from_instance = reason_title
        if not settings.CAN_SEND_EMAIL:
            del self.fields["email"]


class PublicReportForm(ReportForm):
    field_order = ["comment", "text"]
    # PostgreSQL indexes links, up to a length in bytes.
    comment = forms.CharField(label=_("The comment's link"), max_length=500)
    text = text_box(_("What it says"), _PASTED_LENGTH, required=False)

    def clean(self) -> None:
        super().clean()
        if named := self.cleaned_data.get("comment"):
            self.cleaned_data["comment"] = self._stored(named) or self._pasted(named)

    def _stored(self, named: str) -> str | None:
        """What was pasted is then left aside: moderators see the platform's own text."""
        stored = self.community.comments.filter(is_unverified=False).filter(
            current__state=Revision.State.STORED
        )
        ids = stored.values_list("external_id", flat=True)
        at_that_link = Revision.objects.filter(url=named).exclude(url="")
        return ids.filter(external_id=named).first() or ids.filter(current__in=at_that_link).first()

    def _pasted(self, link: str) -> Incoming | None:
        text = self.cleaned_data.get("text")
        if not link.lower().startswith(("http://", "https://")):
            self.add_error("comment", _("Give the whole link, beginning with https://"))
        elif not text and "text" not in self.errors:
            self.add_error("text", _("Paste the comment's text here."))
        return unverified(link, text) if text else None
