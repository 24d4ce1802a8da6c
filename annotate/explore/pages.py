"""An admin's pages for exploring, and for labelling a cluster."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.desk.verdicts import posted_value
from annotate.explore.atlas import stored_atlas
from annotate.explore.labels import SAMPLE, label_cluster, texts_of, withdraw_verdict
from annotate.explore.runs import ask_to_explore
from annotate.models import Cluster, Exploration
from ml.explore.findings import METHODS
from moderation.models import Member, Revision
from moderation.web.access import admin_page, done, page
from moderation.web.forms import posted_ids


class MethodForm(forms.Form):
    method = forms.ChoiceField(
        choices=[(name, f"By {name}") for name in METHODS],
        widget=forms.Select({"aria-label": "Method"}),
    )


@admin_page
def explore(request: HttpRequest, member: Member) -> HttpResponse:
    community, form = member.community, MethodForm(request.POST or None)
    if form.is_valid():
        ask_to_explore(community, form.cleaned_data["method"])
        return done(request, member, "explore")
    explorations = community.explorations.order_by("pk")
    shown = explorations.filter(state=Exploration.State.DONE).last()
    entries = stored_atlas(shown) if shown else []
    return page(
        request,
        member,
        "explore/explore.html",
        form=form,
        latest=explorations.last(),
        method=shown and shown.method,
        exploration=shown,
        entries=entries,
        is_splitting=any(entry.cluster.to_split for entry in entries),
        verdicts=community.cluster_verdicts.select_related("by").order_by("-pk")[:100],
    )


@admin_page
def cluster(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    clusters = Cluster.objects.filter(exploration__community=member.community)
    shown = get_object_or_404(clusters, pk=id)
    if request.method != "POST":
        sample = [Revision(pk=id, text=text) for id, text in texts_of(shown)[:SAMPLE]]
        return page(request, member, "explore/cluster.html", cluster=shown, sample=sample)
    read, ticked = posted_ids(request, "shown"), posted_ids(request, "ticked")
    verdict = label_cluster(member, shown, posted_value(request), read, ticked)
    said = "It is mixed, so only what you read was labelled, and it is being split."
    said = said if verdict.value is None else f"Labelled {verdict.labels:,} comments."
    left = clusters.filter(exploration=shown.exploration_id, verdict=None, is_catch_all=False)
    if following := max(left, key=lambda cluster: cluster.rank, default=None):
        return done(request, member, "cluster", f"{said} Here is the next.", following.pk)
    return done(request, member, "explore", said)


@admin_page
@require_POST
def withdraw(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    withdraw_verdict(member.community, get_object_or_404(member.community.cluster_verdicts, pk=id))
    return done(request, member, "explore", "Withdrawn. The next version will not learn from them.")
