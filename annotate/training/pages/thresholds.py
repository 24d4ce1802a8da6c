"""The admin's page for trying thresholds on recent traffic."""

from dataclasses import asdict

from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse

from annotate.analytics.forecast import forecast
from moderation.communities.settings import change_settings
from moderation.models import Member
from moderation.policy.forms import PolicyForm
from moderation.web.access import admin_page, done, page


@admin_page
def thresholds(request: HttpRequest, member: Member) -> HttpResponse:
    sent = None
    if request.method == "POST":
        sent = model_to_dict(member.community, PolicyForm.Meta.fields) | request.POST.dict()
        for name in ("hold", "remove"):
            sent[f"{name}_threshold"] = sent[f"{name}_threshold"] if f"{name}s" in sent else None
    form = PolicyForm(member, sent)
    if form.is_valid():
        change_settings(member.community, member.user, form.area, **form.changes)
        return done(request, member, "thresholds", "Saved. It applies to comments from now on.")
    found = forecast(member.community)
    return page(
        request,
        member,
        "training/thresholds.html",
        form=form,
        forecast=found,
        amounts=found and asdict(found) | {"earned": member.community.earned_threshold},
    )
