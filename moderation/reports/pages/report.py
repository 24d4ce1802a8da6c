"""The page on which a community user reports a comment."""

from datetime import timedelta

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from moderation.intake.authors import pseudonym
from moderation.models import Comment, Community, Origin, Report, Revision
from moderation.models.comment import ID_LENGTH
from moderation.record.text import storable
from moderation.reports.file import file_report
from moderation.reports.forms import PublicReportForm, ReportForm
from moderation.reports.signed_links import signature
from moderation.web.access import client_address
from moderation.web.forms import posted
from moderation.web.once import new_token
from moderation.web.private_links import private_link
from moderation.web.public import public_page

_REPORTS_AN_HOUR = 20


@public_page
def report(request: HttpRequest, slug: str) -> HttpResponse:
    community = get_object_or_404(Community, slug=slug)
    data = posted(request)
    if "signature" in request.GET:
        comment, reporter = _from_link(request, community)
        form = ReportForm(community, data)
    elif community.public_form:
        comment, reporter = None, ""
        form = PublicReportForm(community, data)
        form.initial["comment"] = request.GET.get("comment")
    else:
        raise Http404

    is_named = bool(reporter)
    reporter = reporter or f"visitor-{pseudonym(community, client_address(request))}"
    status = 200
    if form.is_valid() and _has_reported_enough(community, reporter):
        form.add_error(None, _("You have sent many reports. Please try again in an hour."))
        status = 429
    if not form.is_valid():
        context = {"community": community, "comment": comment, "form": form}
        return render(request, "reports/report.html", context, status=status)
    filed, _is_new = file_report(
        community,
        comment.external_id if comment else form.cleaned_data["comment"],
        reporter=reporter,
        reason=form.cleaned_data["reason"],
        note=form.cleaned_data["note"],
        email=form.cleaned_data.get("email", ""),
        visit="" if is_named else form.cleaned_data["visit"] or new_token(),
        origin=Origin.UNVERIFIED,
    )
    link = private_link("receipt", filed.pk).removeprefix(settings.SITE_URL)
    return redirect(f"{link}&lang={get_language()}")


def _from_link(request: HttpRequest, community: Community) -> tuple[Comment, str]:
    comment, reporter = (storable(request.GET.get(name, "")) for name in ("comment", "reporter"))
    expected = signature(community, comment, reporter)
    if not constant_time_compare(request.GET["signature"], expected) or len(reporter) > ID_LENGTH:
        raise Http404
    return get_object_or_404(
        community.comments.filter(current__state=Revision.State.STORED), external_id=comment
    ), reporter


def _has_reported_enough(community: Community, reporter: str) -> bool:
    recent = Report.objects.filter(
        reporter__community=community,
        reporter__external_id=reporter,
        created_at__gt=timezone.now() - timedelta(hours=1),
    )
    return recent.count() >= _REPORTS_AN_HOUR
