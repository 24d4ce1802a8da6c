"""An admin's pages for the community's rules, report reasons and watch list."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from moderation.actions import communities
from moderation.models import Member
from moderation.pages import forms
from moderation.pages.access import admin_page, done, page


@admin_page
def rules(request: HttpRequest, member: Member, id: int | None = None) -> HttpResponse:
    standing = member.community.rules.filter(retired=False)
    rule = get_object_or_404(standing, pk=id) if id else None
    form = forms.RuleForm(request.POST or None, instance=rule)
    if not form.is_valid():
        return page(request, member, "community/rules.html", form=form, rules=standing, edited=rule)
    if rule:
        communities.reword_rule(rule, **form.cleaned_data)
    else:
        communities.add_rule(member.community, **form.cleaned_data)
    return done(request, member, "rules", "Saved the rule.")


@admin_page
@require_POST
def retire_rule(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    communities.retire_rule(member.community, id)
    return done(request, member, "rules", "Deleted the rule. Past removals still cite it.")


@admin_page
def reasons(request: HttpRequest, member: Member, id: int | None = None) -> HttpResponse:
    standing = member.community.reasons.filter(retired=False)
    reason = get_object_or_404(standing, pk=id) if id else None
    form = forms.ReasonForm(request.POST or None, instance=reason)
    # Platforms send this name, so it stays.
    form.fields["slug"].disabled = reason is not None
    if not form.is_valid():
        template = "community/reasons.html"
        return page(request, member, template, form=form, reasons=standing, edited=reason)
    communities.save_reason(member.community, **form.cleaned_data)
    return done(request, member, "reasons", "Saved the reason.")


@admin_page
@require_POST
def retire_reason(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    communities.retire_reason(member.community, id)
    return done(request, member, "reasons", "Deleted the reason. Past reports keep it.")


@admin_page
def watch_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = forms.WatchForm(request.POST or None)
    if not form.is_valid():
        return page(request, member, "community/watch_list.html", form=form)
    communities.watch(member.community, **form.cleaned_data)
    return done(request, member, "watch-list", "Added. It applies to comments from now on.")


@admin_page
@require_POST
def unwatch(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    communities.unwatch(member.community, id)
    return done(request, member, "watch-list", "Taken off the list.")
