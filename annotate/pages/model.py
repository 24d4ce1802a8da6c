"""The admin's page for the community's model."""

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.actions.runs import NEW_LABELS, ask_for_training
from moderation.actions.communities import change_settings
from moderation.actions.versions import make_live
from moderation.models import Event, Member
from moderation.pages.access import admin_page, done, page
from moderation.queries.labels import standing_labels
from moderation.queries.models import version_name

_SHOWN = 20


@admin_page
def model(request: HttpRequest, member: Member) -> HttpResponse:
    community = member.community
    labels = dict(standing_labels(community).values_list("value").annotate(Count("pk")))
    switches = community.events.filter(comment=None, kind=Event.Kind.MODEL_CHANGED)
    return page(
        request,
        member,
        "model/model.html",
        live=version_name(community.live_model),
        removed=labels.get(True, 0),
        kept=labels.get(False, 0),
        new_labels=NEW_LABELS,
        runs=list(community.training_runs.select_related("version", "by").order_by("-pk")[:_SHOWN]),
        switches=switches.select_related("by").order_by("-number")[:_SHOWN],
    )


@admin_page
@require_POST
def retrain(request: HttpRequest, member: Member) -> HttpResponse:
    ask_for_training(member.community, by=member.user)
    return done(request, member, "model")


@admin_page
@require_POST
def switch(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    """Version 0 is the base model."""
    version = get_object_or_404(member.community.versions, number=number) if number else None
    make_live(member.community, version, by=member.user)
    said = f"{version_name(version)} is live. Scheduled retraining is off, so that it stays live."
    return done(request, member, "model", said)


@admin_page
@require_POST
def schedule(request: HttpRequest, member: Member) -> HttpResponse:
    change_settings(member, retrains_itself="on" in request.POST)
    return done(request, member, "model", "Saved.")
