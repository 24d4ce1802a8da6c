"""A reporter's receipt, on which they can correct, withdraw or appeal."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from moderation.appeals.outcomes import outcome_of
from moderation.appeals.pages import with_appeal
from moderation.models import Report
from moderation.record.errors import Refused
from moderation.reports.file import correct_report, withdraw_report
from moderation.reports.forms import CorrectionForm, reason_title
from moderation.web.public import linked, public_page


@public_page
def receipt(request: HttpRequest) -> HttpResponse:
    """Show a report's outcome. It quotes no text, as anyone who can name a comment gets one."""
    report = linked(request, "receipt", Report.objects.all()).with_corrections().latest("pk")
    form = CorrectionForm(
        report.comment.community, request.POST if "correct" in request.POST else None
    )
    form.initial = {"reason": report.reason.slug, "note": report.note}
    context: dict[str, Any] = {}
    try:
        if "withdraw" in request.POST:
            withdraw_report(report)
            return redirect(request.get_full_path())
        if form.is_valid():
            correct_report(report, **form.cleaned_data)
            return redirect(request.get_full_path())
    except Refused as error:
        context["refusal"] = error
    context |= {
        "report": report,
        "reason": reason_title(report.reason),
        "outcome": outcome_of(report),
        "correction": form,
    }
    return with_appeal(request, report, "reports/receipt.html", context)
