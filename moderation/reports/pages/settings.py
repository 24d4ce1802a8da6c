"""An admin's pages for report reasons and the public form."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from moderation.communities.settings_page import CommunityForm, settings_page
from moderation.models import Community, Member, Reason
from moderation.reports.reasons import add_reason, edit_reason, retire_reason
from moderation.web.access import admin_page, done, page
from moderation.web.forms import EditForm, accepted


class PublicFormForm(CommunityForm):
    class Meta:
        model = Community
        fields = ["public_form"]


class ReasonForm(EditForm, forms.ModelForm):
    class Meta:
        model = Reason
        fields = ["title", "slug", "urgent"]


@admin_page
def reasons(request: HttpRequest, member: Member, id: int | None = None) -> HttpResponse:
    standing = member.community.reasons.filter(retired=False)
    reason = get_object_or_404(standing, pk=id) if id else None
    form = ReasonForm(request.POST or None, instance=reason)
    # Platforms send this name, so it stays.
    form.fields["slug"].disabled = reason is not None
    save = partial(edit_reason, reason) if reason else partial(add_reason, member.community)
    if accepted(form, partial(save, by=member.user)):
        return done(request, member, "reasons", "Saved the reason.")
    return page(request, member, "reports/reasons.html", form=form, reasons=standing, edited=reason)


@admin_page
@require_POST
def delete_reason(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    retire_reason(member.community, id, by=member.user)
    return done(request, member, "reasons", "Deleted the reason. Past reports keep it.")


@admin_page
def reporting(request: HttpRequest, member: Member) -> HttpResponse:
    return settings_page(request, member, "reports/reporting.html", PublicFormForm)
