"""An admin's pages for webhooks and connectors."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from moderation.actions import connections as actions
from moderation.actions.communities import offer_automatic_removal
from moderation.connectors.connector import Failure
from moderation.connectors.webhook import Webhook
from moderation.errors import Refused
from moderation.models import Connection, Delivery, Member
from moderation.pages.access import admin_page, done, page
from moderation.pages.connection_forms import FORMS
from moderation.queries.deliveries import trouble

_SHOWN = 30
_COUNTED = 10_000


@admin_page
def connections(request: HttpRequest, member: Member) -> HttpResponse:
    found = [(one, trouble(one)) for one in member.community.connections.order_by("pk")]
    return page(request, member, "connections/connections.html", connections=found)


@admin_page
def new(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    if kind not in FORMS:
        raise Http404
    form = FORMS[kind](request.POST or None)
    if not form.is_valid():
        return page(request, member, "connections/new.html", form=form, kind=Connection.Kind(kind))
    removes = form.cleaned_data.pop("removes", False)
    made = actions.connect(member.community, kind, **form.cleaned_data)
    if removes:
        offer_automatic_removal(member)
    return redirect("connection", member.community.slug, made.pk)


@admin_page
def connection(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    shown = _own(member, id)
    form = FORMS[shown.kind](request.POST or None, of=shown)
    if form.is_valid():
        actions.change_connection(shown, **form.cleaned_data)
        return _done(request, member, shown, "Saved.")
    deliveries = shown.deliveries.select_related("event__comment").order_by("-pk")
    open_ones = deliveries.filter(state__in=[Delivery.State.WAITING, Delivery.State.FORBIDDEN])
    return page(
        request,
        member,
        "connections/connection.html",
        connection=shown,
        form=form,
        trouble=trouble(shown),
        waiting=open_ones[:_COUNTED].count(),
        deliveries=dict.fromkeys([*open_ones.exclude(error="")[:5], *deliveries[:_SHOWN]]),
    )


@admin_page
@require_POST
def mode(request: HttpRequest, member: Member, id: int, mode: str) -> HttpResponse:
    actions.set_mode(shown := _own(member, id), mode)
    return _done(request, member, shown, f"It is {mode} now.")


@admin_page
@require_POST
def test(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    shown = _own(member, id, kind=Connection.Kind.WEBHOOK)
    try:
        Webhook(shown).send_test()
    except Failure as failure:
        raise Refused(f"The test failed. {failure}") from None
    return _done(request, member, shown, "The test was delivered.")


@admin_page
@require_POST
def rotate(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    actions.rotate_secret(shown := _own(member, id, kind=Connection.Kind.WEBHOOK))
    return _done(request, member, shown, "It has a new secret. The old one works too, for a day.")


@admin_page
@require_POST
def resend(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    delivery = get_object_or_404(Delivery, pk=id, connection__community=member.community)
    actions.resend(delivery)
    return _done(
        request, member, delivery.connection, "The latest on that subject will be sent again."
    )


@admin_page
@require_POST
def delete(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    actions.disconnect(_own(member, id))
    return done(request, member, "connections", "Disconnected.")


def _own(member: Member, id: int, **more: str) -> Connection:
    return get_object_or_404(member.community.connections, pk=id, **more)


def _done(request: HttpRequest, member: Member, shown: Connection, message: str) -> HttpResponse:
    return done(request, member, "connection", message, shown.pk)
