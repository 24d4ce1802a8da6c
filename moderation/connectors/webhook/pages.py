"""An admin tests a webhook, or rotates its secret."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_POST

from moderation.connectors.connections import change_connection
from moderation.connectors.webhook.connector import Webhook, new_secret
from moderation.connectors.webhook.platform import WEBHOOK
from moderation.delivery.connector import Failure
from moderation.models import Connection, Member
from moderation.models.credential import OVERLAP
from moderation.record.errors import Refused
from moderation.web.access import admin_page, done


@admin_page
@require_POST
def test(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    try:
        Webhook(_own(member, id)).send_test()
    except Failure as failure:
        raise Refused(f"The test failed. {failure}") from None
    return done(request, member, "connection", "The test was delivered.", id)


@admin_page
@require_POST
def rotate(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    webhook = _own(member, id)
    old = {"old_secret": webhook.secret, "old_secret_until": timezone.now() + OVERLAP}
    change_connection(webhook, by=member.user, secret=new_secret(), **old)
    said = "It has a new secret. The old one works too, for a day."
    return done(request, member, "connection", said, id)


def _own(member: Member, id: int) -> Connection:
    return get_object_or_404(member.community.connections, pk=id, kind=WEBHOOK.kind)
