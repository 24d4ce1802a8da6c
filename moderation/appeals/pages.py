"""An author's statement of reasons, with the form to appeal."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from moderation.appeals.file import appeal_sanction, file_appeal
from moderation.appeals.outcomes import (
    for_the_author,
    for_the_sanctioned,
    found_automatically,
)
from moderation.models import Decision, Report, Sanction, Verdict
from moderation.record.errors import Refused
from moderation.web.public import linked, posted, public_page, text_box


class AppealForm(forms.Form):
    text = text_box(_("Why was the decision wrong?"))


@public_page
def statement(request: HttpRequest) -> HttpResponse:
    removal = linked(request, "statement", Decision.objects.filter(verdict=Verdict.REMOVE))
    context = {
        "removal": removal,
        "outcome": for_the_author(removal),
        "found_automatically": found_automatically(removal),
        "was_reported": removal.comment.reports.filter(created_at__lte=removal.created_at).exists(),
    }
    return with_appeal(request, removal, "appeals/statement.html", context)


@public_page
def sanction(request: HttpRequest) -> HttpResponse:
    made = linked(request, "sanction-statement", Sanction.objects.all())
    context = {"sanction": made, "outcome": for_the_sanctioned(made)}
    return with_appeal(request, made, "appeals/sanction.html", context)


def with_appeal(
    request: HttpRequest,
    about: Decision | Report | Sanction,
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    form = AppealForm(posted(request))
    community = about.comment.community if isinstance(about, Report) else about.community
    if form.is_valid():
        try:
            if isinstance(about, Sanction):
                appeal_sanction(about, form.cleaned_data["text"])
            else:
                file_appeal(community, about, form.cleaned_data["text"])
            return redirect(request.get_full_path())
        except Refused as error:
            form.add_error(None, str(error))
    return render(request, template, {"community": community, "form": form, **context})
