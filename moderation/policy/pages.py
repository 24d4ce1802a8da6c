"""An admin's pages for thresholds, rules and the watch list."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from moderation.communities.settings_page import settings_page
from moderation.models import Member
from moderation.policy import forms
from moderation.policy.rules import add_rule, retire_rule, reword_rule
from moderation.policy.watch_list import unwatch, watch
from moderation.web.access import admin_page, done, page
from moderation.web.forms import accepted


@admin_page
def rules(request: HttpRequest, member: Member, id: int | None = None) -> HttpResponse:
    community = member.community
    rule = get_object_or_404(community.rules, pk=id) if id else None
    form = forms.RuleForm(request.POST or None, instance=rule)
    if accepted(form, partial(reword_rule, rule) if rule else partial(add_rule, community)):
        return done(request, member, "rules", "Saved the rule.")
    standing = community.rules.filter(retired=False)
    return page(request, member, "policy/rules.html", form=form, rules=standing, edited=rule)


@admin_page
@require_POST
def delete_rule(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    retire_rule(member.community, id)
    return done(request, member, "rules", "Deleted the rule. Past removals still cite it.")


@admin_page
def watch_list(request: HttpRequest, member: Member) -> HttpResponse:
    form = forms.WatchForm(request.POST or None)
    if not accepted(form, partial(watch, member.community)):
        return page(request, member, "policy/watch_list.html", form=form)
    return done(request, member, "watch-list", "Added. It applies to comments from now on.")


@admin_page
@require_POST
def delete_phrase(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    unwatch(member.community, id)
    return done(request, member, "watch-list", "Taken off the list.")


@admin_page
def policy(request: HttpRequest, member: Member) -> HttpResponse:
    return settings_page(request, member, "policy/policy.html", forms.PolicyForm)


@admin_page
def support(request: HttpRequest, member: Member) -> HttpResponse:
    return settings_page(request, member, "policy/support.html", forms.SupportForm)
