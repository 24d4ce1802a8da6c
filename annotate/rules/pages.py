"""The page on which an admin teaches a rule, and turns it on."""

from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.rules.learn import bert_of
from annotate.rules.rounds import last_round, next_round, save_round, undo_round
from moderation.models import Member, Rule
from moderation.policy.rules import change_rule
from moderation.web.access import admin_page, done, page
from moderation.web.forms import EditForm, posted_ids


class ActingForm(EditForm, forms.ModelForm):
    class Meta:
        model = Rule
        fields = ["opens_cases", "threshold"]


@admin_page
def teach(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    rule = _rule(member, key)
    # A copy, as a form writes even invalid values into its instance.
    form = ActingForm(request.POST or None, instance=_rule(member, key))
    if form.is_valid():
        acts = change_rule(rule, by=member.user, **form.changes).opens_cases
        said = "It opens cases from now on." if acts else "It opens no cases."
        return done(request, member, "teach-rule", said, key)
    shown = next_round(rule) if bert_of(member.community).ready else None
    batch = last_round(member, rule)
    return page(request, member, "rules/teach.html", rule=rule, form=form, round=shown, batch=batch)


@admin_page
@require_POST
def answer(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    shown, ticked = posted_ids(request, "shown"), posted_ids(request, "ticked")
    said = "It has learned from that round."
    if differing := save_round(member, _rule(member, key), shown, ticked):
        said += f" On {differing} of them the opposite had been said already, and that stands."
    return done(request, member, "teach-rule", said, key)


@admin_page
@require_POST
def undo(request: HttpRequest, member: Member, key: str, batch: UUID) -> HttpResponse:
    undo_round(member, batch)
    return done(request, member, "teach-rule", "Undone.", key)


def _rule(member: Member, key: str) -> Rule:
    return get_object_or_404(member.community.rules, key=key, retired=False)
