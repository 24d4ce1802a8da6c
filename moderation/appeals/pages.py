"""An author's statement of reasons, with the form to appeal."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from moderation.appeals.file import file_appeal
from moderation.appeals.outcomes import outcome_of
from moderation.appeals.statement import statement_of
from moderation.models import Comment, Decision, Report, Sanction, Status, Verdict
from moderation.record.errors import Refused
from moderation.web.public import linked, public_page, text_box


class AppealForm(forms.Form):
    text = text_box(_("Why was the decision wrong?"))


@public_page
def statement(request: HttpRequest) -> HttpResponse:
    removal = linked(request, "statement", Decision.objects.filter(verdict=Verdict.REMOVE))
    outcome = outcome_of(removal)
    holds = (
        outcome.decision
        if outcome.decision and outcome.decision.verdict == Verdict.REMOVE
        else None
    )
    context = {
        "outcome": outcome,
        "is_removed": holds is not None,
        "is_account": removal.comment.is_account,
        "statement": statement_of(holds or removal),
    }
    return with_appeal(request, removal, "appeals/statement.html", context)


@public_page
def sanction(request: HttpRequest) -> HttpResponse:
    made = linked(request, "sanction-statement", Sanction.objects.all())
    context: dict[str, Any] = {"sanction": made, "outcome": outcome_of(made)}
    if made.batch:
        removed = Comment.objects.filter(decisions__batch=made.batch)
        context["some_restored"] = removed.filter(status=Status.VISIBLE).exists()
    return with_appeal(request, made, "appeals/sanction.html", context)


def with_appeal(
    request: HttpRequest,
    about: Decision | Report | Sanction,
    template: str,
    context: dict[str, Any],
) -> HttpResponse:
    form = AppealForm(request.POST if "text" in request.POST else None)
    community = about.comment.community if isinstance(about, Report) else about.community
    if form.is_valid():
        try:
            file_appeal(community, about, form.cleaned_data["text"])
            return redirect(request.get_full_path())
        except Refused as error:
            context["refusal"] = error
    return render(request, template, {"community": community, "form": form, **context})
