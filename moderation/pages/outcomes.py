"""A reporter's receipt and an author's statement of reasons, each with its way to appeal."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from moderation.actions.appeal import file_appeal
from moderation.actions.sanctions import appeal_sanction
from moderation.errors import Refused
from moderation.models import Decision, Report, Sanction, Verdict
from moderation.pages.public import linked, posted, public_page
from moderation.pages.public_forms import AppealForm, reason_title
from moderation.queries.outcomes import (
    for_the_author,
    for_the_reporter,
    for_the_sanctioned,
    found_by_a_model,
)


@public_page
def receipt(request: HttpRequest) -> HttpResponse:
    """It quotes no text, as the public form gives a receipt to whoever can name a comment."""
    report = linked(request, "receipt", Report.objects.all())
    context = {"outcome": for_the_reporter(report), "reason": reason_title(report.reason)}
    return _with_appeal(request, report, "public/receipt.html", context | {"report": report})


@public_page
def statement(request: HttpRequest) -> HttpResponse:
    removal = linked(request, "statement", Decision.objects.filter(verdict=Verdict.REMOVE))
    context = {
        "removal": removal,
        "outcome": for_the_author(removal),
        "found_by_a_model": found_by_a_model(removal),
        "was_reported": removal.comment.reports.filter(created_at__lte=removal.created_at).exists(),
    }
    return _with_appeal(request, removal, "public/statement.html", context)


@public_page
def sanction(request: HttpRequest) -> HttpResponse:
    made = linked(request, "sanction-statement", Sanction.objects.all())
    context = {"sanction": made, "outcome": for_the_sanctioned(made)}
    return _with_appeal(request, made, "public/sanction.html", context)


def _with_appeal(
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
