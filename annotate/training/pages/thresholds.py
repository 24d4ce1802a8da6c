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
    community = member.community
    policy = model_to_dict(community, PolicyForm.Meta.fields) | request.POST.dict()
    if "removes" not in request.POST:
        policy["remove_threshold"] = None
    form = PolicyForm(policy)
    if request.method == "POST" and form.is_valid():
        names = ("review_threshold", "remove_threshold")
        change_settings(member, **{name: form.cleaned_data[name] for name in names})
        return done(request, member, "thresholds", "Saved. It applies to comments from now on.")
    found = forecast(community)
    return page(
        request, member, "training/thresholds.html", form=form, forecast=found and asdict(found)
    )
