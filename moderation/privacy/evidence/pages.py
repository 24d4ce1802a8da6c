"""An admin lists, marks, downloads and releases evidence."""

import hashlib
import io
import json
from datetime import date, datetime, time, timedelta
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_POST

from moderation.models import Comment, Evidence, Member, Revision
from moderation.privacy.evidence.case_file import case_file
from moderation.privacy.evidence.preserve import USUAL_TIME, change_end, mark_as_evidence
from moderation.privacy.evidence.release import release_evidence
from moderation.record.admin_log import log_export
from moderation.record.errors import check_unchanged
from moderation.web.access import admin_page, confirm, done, page

_PAGE = 50
_LONGEST = timedelta(days=3653)


class EndForm(forms.Form):
    until = forms.DateField(
        label="Preserve it until",
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text="After that day it is erased, unless its case is still open.",
    )

    def clean_until(self) -> datetime:
        day: date = self.cleaned_data["until"]
        if not timezone.localdate() <= day <= timezone.localdate() + _LONGEST:
            raise forms.ValidationError("Give a day within the next ten years.")
        return timezone.make_aware(datetime.combine(day, time(23, 59, 59)))


class MarkForm(EndForm):
    field_order = ["reason"]

    reason = forms.CharField(max_length=500, help_text="Such as the police's reference.")
    version = forms.IntegerField(widget=forms.HiddenInput)


@admin_page
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    every = member.community.evidence.select_related("by", "comment__case").defer("case_file")
    shown = Paginator(every.order_by("-pk"), _PAGE).get_page(request.GET.get("page"))
    return page(request, member, "privacy/evidence.html", evidence=shown)


@admin_page
def preserve(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    comment = _comment(member, id)
    start = {"version": comment.version, "until": timezone.localdate() + USUAL_TIME}
    form = MarkForm(request.POST or None, initial=start)
    if not form.is_valid():
        return page(request, member, "privacy/preserve.html", form=form, comment=comment)
    made = mark_as_evidence(member, comment.pk, **form.cleaned_data)
    return done(request, member, "preserved", "It is preserved and sealed.", made.pk)


@admin_page
def preserved(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    shown = _evidence(member, id)
    day = timezone.localdate(shown.until)
    form = EndForm(request.POST or None, initial={"until": day})
    if not form.is_valid():
        return page(request, member, "privacy/preserved.html", form=form, evidence=shown)
    check_unchanged("Its end", request.POST.get("was"), day.isoformat())
    change_end(member, shown, form.cleaned_data["until"])
    return done(request, member, "preserved", "Saved.", id)


@admin_page
def release(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    shown = _evidence(member, id)
    if request.method != "POST":
        loss = "What it holds is erased for good. A case on its sealed text is closed undecided."
        question = f"Release evidence no. {id}?"
        return confirm(request, member, question, loss, "Release and erase", "evidence")
    release_evidence(shown, member.user)
    return done(request, member, "evidence", "Released and erased.")


@admin_page
@require_POST
def download(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    shown = _evidence(member, id)
    later = case_file(shown.comment, timezone.now())[0]["decisions"]
    return _zipped(member, f"evidence-{id}", shown.case_file | {"decisions": later})


@admin_page
@require_POST
def download_case(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    return _zipped(member, f"comment-{id}", case_file(_comment(member, id), timezone.now())[0])


def _evidence(member: Member, id: int) -> Evidence:
    return get_object_or_404(member.community.evidence, pk=id)


def _comment(member: Member, id: int) -> Comment:
    stored = member.community.comments.filter(current__state=Revision.State.STORED)
    return get_object_or_404(stored, pk=id)


def _zipped(member: Member, name: str, file: dict[str, Any]) -> HttpResponse:
    """Return the file, exact and readable. The log keeps the hash, to show later what was given."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("case.json", json.dumps(file, indent=2, ensure_ascii=False))
        archive.writestr("case.html", render_to_string("privacy/download.html", {"file": file}))
    digest = hashlib.sha256(content.getvalue()).hexdigest()
    log_export(member.community, member.user, f"{name}.zip, whose SHA-256 is {digest}")
    headers = {"Content-Disposition": f'attachment; filename="{member.community.slug}-{name}.zip"'}
    return HttpResponse(content.getvalue(), content_type="application/zip", headers=headers)
