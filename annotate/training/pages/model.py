"""The admin's pages for the community's model."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.analytics.accuracy import DAYS, accuracy
from annotate.training import earned
from annotate.training.comparison import differences, doubted_labels, set_aside
from annotate.training.earned import PRECISIONS
from annotate.training.forms import PrecisionForm, RecipeForm
from annotate.training.runs import ask_for_training, cancel_training
from annotate.training.schedule import labels_until_the_next_run
from annotate.training.tidy import made_live_by_hand
from moderation.communities.settings import change_settings
from moderation.labels.withdraw import withdraw_label
from moderation.models import Event, Member, ModelVersion
from moderation.record.admin_log import Area
from moderation.record.errors import check_unchanged
from moderation.scoring.live_model import has_an_old_base, version_name
from moderation.scoring.versions import make_live
from moderation.web.access import admin_page, done, page
from moderation.web.forms import cleaned

_SHOWN = 8


@admin_page
def model(request: HttpRequest, member: Member) -> HttpResponse:
    community = member.community
    runs = community.training_runs.select_related("version").defer("results").order_by("-pk")
    switches = community.events.filter(comment=None, kind=Event.Kind.MODEL_CHANGED)
    precision = PrecisionForm(request.GET).chosen(community.earned_precision)
    return page(
        request,
        member,
        "training/model.html",
        live=version_name(community.live_model),
        has_an_old_base=has_an_old_base(community),
        until_next=labels_until_the_next_run(community),
        accuracy=accuracy(community),
        days=DAYS,
        precision=precision,
        precisions=PRECISIONS,
        offer=earned.offer(community, precision),
        set_aside=set_aside(community),
        runs=list(runs.filter(Q(version__isnull=False) | Q(pk__in=runs.values("pk")[:1]))),
        by_hand=made_live_by_hand(community),
        switches=switches.select_related("by").order_by("-number")[:_SHOWN],
    )


@admin_page
@require_POST
def automate(request: HttpRequest, member: Member) -> HttpResponse:
    if "off" in request.POST:
        earned.turn_off(member)
        return done(request, member, "model", "Earned automation is off.")
    sent = cleaned(PrecisionForm(request.POST))
    earned.turn_on(member, sent["precision"], sent["cap"] or 0)
    return done(request, member, "model", "Earned automation is on, for comments from now on.")


@admin_page
def version(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    community, shown = member.community, _numbered(member, number)
    is_live = shown == community.live_model
    return page(
        request,
        member,
        "training/version.html",
        name=version_name(shown),
        number=number,
        version=shown,
        run=shown and community.training_runs.filter(version=shown).first(),
        live=version_name(community.live_model),
        is_live=is_live,
        differences=[] if is_live else differences(community, shown),
    )


@admin_page
def recipes(request: HttpRequest, member: Member) -> HttpResponse:
    form = RecipeForm(request.POST or None)
    if not form.is_valid():
        return page(request, member, "training/recipes.html", form=form)
    recipe = form.cleaned_data["recipe"]
    ask_for_training(member.community, by=member.user, recipe=recipe, options=form.options())
    return done(request, member, "model")


@admin_page
def doubted(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "training/doubted.html", labels=doubted_labels(member.community))


@admin_page
@require_POST
def withdraw(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    withdraw_label(member.community, id, by=member.user)
    return done(request, member, "doubted", "Withdrawn. The next version will not learn from it.")


@admin_page
@require_POST
def cancel(request: HttpRequest, member: Member) -> HttpResponse:
    cancel_training(member.community, by=member.user)
    return done(request, member, "model")


@admin_page
@require_POST
def retrain(request: HttpRequest, member: Member) -> HttpResponse:
    ask_for_training(member.community, by=member.user)
    return done(request, member, "model")


@admin_page
@require_POST
def switch(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    chosen = _numbered(member, number)
    check_unchanged(
        "The live model", request.POST.get("was"), version_name(member.community.live_model)
    )
    make_live(member.community, chosen, by=member.user)
    earned.keep_earned(member.community)
    said = f"{version_name(chosen)} is live."
    if member.community.retrains_itself:
        said += (
            " Learning goes on, so a later version may replace it. Turn learning off to keep it."
        )
    return done(request, member, "model", said)


@admin_page
@require_POST
def schedule(request: HttpRequest, member: Member) -> HttpResponse:
    change_settings(member.community, member.user, Area.MODEL, retrains_itself="on" in request.POST)
    return done(request, member, "model", "Saved.")


def _numbered(member: Member, number: int) -> ModelVersion | None:
    """Return the version with this number, or None for 0, which is the base model."""
    return get_object_or_404(member.community.versions, number=number) if number else None
