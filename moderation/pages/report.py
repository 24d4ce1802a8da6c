"""The page on which a community user reports a comment. It needs no account and no script."""

from datetime import timedelta

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from moderation.actions.authors import pseudonym
from moderation.actions.report import file_report
from moderation.models import Comment, Community, Report
from moderation.models.comment import ID_LENGTH
from moderation.pages.access import client_address
from moderation.pages.forms import PublicReportForm, ReportForm
from moderation.report_links import signature
from moderation.text import storable

_REPORTS_AN_HOUR = 20


# No cookie is read, so there is no session to ride on, and it works where cookies are blocked.
@csrf_exempt
@never_cache
def report(request: HttpRequest, slug: str) -> HttpResponse:
    community = get_object_or_404(Community, slug=slug)
    data = request.POST if request.method == "POST" else None
    if "signature" in request.GET:
        comment, reporter = _from_link(request, community)
        form = ReportForm(community, data)
    elif community.public_form:
        comment, reporter = None, ""
        form = PublicReportForm(community, data)
        form.initial["comment"] = request.GET.get("comment")
    else:
        raise Http404

    reporter = reporter or f"visitor-{pseudonym(community, client_address(request))}"
    status = 200
    if form.is_valid() and _has_reported_enough(community, reporter):
        form.add_error(None, "You have sent many reports. Please try again in an hour.")
        status = 429
    if not form.is_valid():
        context = {"community": community, "comment": comment, "form": form}
        return render(request, "report/form.html", context, status=status)
    file_report(
        community,
        comment.external_id if comment else form.cleaned_data["comment"],
        reporter=reporter,
        reason=form.cleaned_data["reason"],
        note=form.cleaned_data["note"],
    )
    return redirect("reported", slug)


def reported(request: HttpRequest, slug: str) -> HttpResponse:
    return render(request, "report/thanks.html")


def _from_link(request: HttpRequest, community: Community) -> tuple[Comment, str]:
    comment, reporter = (storable(request.GET.get(name, "")) for name in ("comment", "reporter"))
    expected = signature(community, comment, reporter)
    if not constant_time_compare(request.GET["signature"], expected) or len(reporter) > ID_LENGTH:
        raise Http404
    return get_object_or_404(community.comments, external_id=comment, erased=False), reporter


def _has_reported_enough(community: Community, reporter: str) -> bool:
    recent = Report.objects.filter(
        reporter__community=community,
        reporter__external_id=reporter,
        created_at__gt=timezone.now() - timedelta(hours=1),
    )
    return recent.count() >= _REPORTS_AN_HOUR
