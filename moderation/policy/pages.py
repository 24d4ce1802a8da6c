"""An admin's pages for thresholds, rules and automations."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from moderation.communities.settings_page import settings_page
from moderation.models import Member
from moderation.policy import forms
from moderation.policy.automation_forms import AutomationForm, Names
from moderation.policy.automations import (
    DAYS,
    READY_MADE,
    listed,
    retire_automation,
    save_automation,
    sentence,
)
from moderation.policy.backtest import hits_by_automation, recent_facts
from moderation.policy.outcome import Automations, Policy
from moderation.policy.rules import add_rule, change_rule, retire_rule
from moderation.record.errors import Conflict
from moderation.web.access import admin_page, done, page
from moderation.web.forms import accepted


@admin_page
def rules(request: HttpRequest, member: Member, id: int | None = None) -> HttpResponse:
    community = member.community
    rule = get_object_or_404(community.rules, pk=id) if id else None
    form = (forms.EditRuleForm if rule else forms.RuleForm)(request.POST or None, instance=rule)
    saved = []

    def save(**values: Any) -> None:
        values["by"] = member.user
        saved.append(change_rule(rule, **values) if rule else add_rule(community, **values))

    if accepted(form, save):
        return done(request, member, "teach-rule", "Saved the rule.", saved[0].key)
    standing = community.rules.filter(retired=False)
    return page(request, member, "policy/rules.html", form=form, rules=standing, edited=rule)


@admin_page
@require_POST
def delete_rule(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    retire_rule(member.community, id, by=member.user)
    return done(request, member, "rules", "Deleted the rule. Past removals still cite it.")


@admin_page
def automations(request: HttpRequest, member: Member) -> HttpResponse:
    found = listed(member.community)
    return page(
        request, member, "policy/automations.html", listed=found, ready_made=READY_MADE, days=DAYS
    )


@admin_page
def automation(request: HttpRequest, member: Member, id: int | None = None) -> HttpResponse:
    community = member.community
    old = get_object_or_404(community.automations, pk=id) if id else None
    start = old or READY_MADE.get(request.GET.get("from", ""))
    form = AutomationForm(Names.of(member.community), request.POST or None, start)

    def save(**_: Any) -> None:
        save_automation(community, form.automation(form.then), old, by=member.user)

    if accepted(form, save):
        return done(request, member, "automations", "Saved. It applies to comments from now on.")
    return page(request, member, "policy/automation.html", form=form, edited=old)


@admin_page
@require_POST
def try_automation(request: HttpRequest, member: Member) -> HttpResponse:
    """Show what the form's automation would have done, by itself."""
    names, sent = Names.of(member.community), request.POST.copy()
    sent["name"] = "tried"
    if not (form := AutomationForm(names, sent, None)).is_valid():
        return page(request, member, "policy/tried.html", form=form)
    tried = form.automation(form.then)
    alone = Automations([tried])
    recent, keys = recent_facts(member.community, alone), tried.when.get("rule_at_least", {}).keys()
    facts = {comment: own for comment, own in recent.items() if keys <= own.result.rules.keys()}
    hits = hits_by_automation(Policy(member.community, {}, alone), facts)[tried.name]
    return page(
        request,
        member,
        "policy/tried.html",
        sentence=sentence(tried, names.rules),
        hits=hits,
        of=len(facts),
        unscored=len(recent) - len(facts),
    )


@admin_page
@require_POST
def delete_automation(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    if not retire_automation(member.community, id, by=member.user):
        raise Conflict("That automation was changed or deleted meanwhile.", cause="changed")
    return done(request, member, "automations", "Deleted the automation. What it did stands.")


@admin_page
def policy(request: HttpRequest, member: Member) -> HttpResponse:
    return settings_page(request, member, "policy/policy.html", forms.PolicyForm)


@admin_page
def support(request: HttpRequest, member: Member) -> HttpResponse:
    return settings_page(request, member, "policy/support.html", forms.SupportForm)
