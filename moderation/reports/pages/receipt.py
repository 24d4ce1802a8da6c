"""A reporter's receipt."""

from django.http import HttpRequest, HttpResponse

from moderation.appeals.outcomes import for_the_reporter
from moderation.appeals.pages import with_appeal
from moderation.models import Report
from moderation.reports.forms import reason_title
from moderation.web.public import linked, public_page


@public_page
def receipt(request: HttpRequest) -> HttpResponse:
    """It quotes no text, as the public form gives a receipt to whoever can name a comment."""
    report = linked(request, "receipt", Report.objects.all())
    context = {"outcome": for_the_reporter(report), "reason": reason_title(report.reason)}
    return with_appeal(request, report, "reports/receipt.html", context | {"report": report})
