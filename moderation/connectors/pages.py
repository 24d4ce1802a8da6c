"""An admin's pages for webhooks and connectors."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from moderation.connectors.connections import (
    change_connection,
    connect,
    disconnect,
    give_up,
    resend,
    set_mode,
)
from moderation.connectors.registry import PLATFORMS
from moderation.connectors.trouble import trouble
from moderation.models import Connection, Delivery, Member
from moderation.web.access import admin_page, confirm, done, page

_SHOWN = 30
_COUNTED = 10_000


@admin_page
def connections(request: HttpRequest, member: Member) -> HttpResponse:
    found = [
        (one, PLATFORMS[one.kind], trouble(one))
        for one in member.community.connections.order_by("pk")
    ]
    return page(
        request,
        member,
        "connectors/connections.html",
        connections=found,
        platforms=PLATFORMS.values(),
    )


@admin_page
def new(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    if not (platform := PLATFORMS.get(kind)):
        raise Http404
    form = platform.form(request.POST or None)
    if not form.is_valid():
        return page(request, member, "connectors/new.html", form=form, platform=platform)
    made = connect(member.community, kind, by=member.user, **form.fields_to_store())
    return redirect("connection", member.community.slug, made.pk)


@admin_page
def connection(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    shown = _own(member, id)
    form = PLATFORMS[shown.kind].form(request.POST or None, of=shown)
    if form.is_valid():
        change_connection(shown, by=member.user, **form.fields_to_store())
        return _done(request, member, shown, "Saved.")
    deliveries = shown.deliveries.select_related("event__comment").order_by("-pk")
    open_ones = deliveries.filter(state__in=Delivery.OPEN)
    return page(
        request,
        member,
        "connectors/connection.html",
        connection=shown,
        platform=PLATFORMS[shown.kind],
        form=form,
        trouble=trouble(shown),
        waiting=open_ones[:_COUNTED].count(),
        deliveries=dict.fromkeys([*open_ones.exclude(error="")[:5], *deliveries[:_SHOWN]]),
    )


@admin_page
@require_POST
def mode(request: HttpRequest, member: Member, id: int, mode: str) -> HttpResponse:
    set_mode(shown := _own(member, id), mode, by=member.user)
    return _done(request, member, shown, f"It is {mode} now.")


@admin_page
@require_POST
def send_again(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    delivery = get_object_or_404(Delivery, pk=id, connection__community=member.community)
    resend(delivery)
    return _done(
        request, member, delivery.connection, "The latest on that subject will be sent again."
    )


@admin_page
@require_POST
def stop_trying(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    delivery = get_object_or_404(Delivery, pk=id, connection__community=member.community)
    give_up(delivery, member.user)
    return _done(request, member, delivery.connection, "Given up. Resend tries it again.")


@admin_page
def remove(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    shown = _own(member, id)
    if request.method != "POST":
        waiting = shown.deliveries.filter(state__in=Delivery.OPEN).count()
        loss = (
            f"Its secret and its list of deliveries are deleted, with the {waiting:,} that still "
            "wait. To stop it for a while and lose nothing, pause it."
        )
        question = f"Disconnect {PLATFORMS[shown.kind].name}?"
        return confirm(request, member, question, loss, "Disconnect", "connections")
    disconnect(shown, by=member.user)
    return done(request, member, "connections", "Disconnected.")


def _own(member: Member, id: int) -> Connection:
    return get_object_or_404(member.community.connections, pk=id)


def _done(request: HttpRequest, member: Member, shown: Connection, message: str) -> HttpResponse:
    return done(request, member, "connection", message, shown.pk)
