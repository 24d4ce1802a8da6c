"""The frame in which a moderator looks at an attached picture."""

from base64 import b64encode
from contextlib import suppress

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.csp import CSP
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.csp import csp_override

from annotate.display.attachments import is_a_picture
from moderation.connectors.matrix.connector import Matrix
from moderation.connectors.matrix.platform import MATRIX
from moderation.delivery.connector import Failure
from moderation.models import Member, Revision
from moderation.web.access import member_page

_POLICY: dict[str, list[str]] = {
    "img-src": ["https:", "http:", "data:"],
    "frame-ancestors": [CSP.SELF],
    "script-src": [CSP.NONE],
}


@csp_override(settings.SECURE_CSP | _POLICY)
@xframe_options_sameorigin
@member_page
def picture(request: HttpRequest, member: Member, id: int, number: int) -> HttpResponse:
    revision = get_object_or_404(Revision, comment__community=member.community, pk=id)
    attachment = dict(enumerate(revision.attachments or (), 1)).get(number)
    if not (attachment and is_a_picture(attachment)):
        raise Http404
    return render(request, "desk/picture.html", {"url": _address(member, attachment["url"])})


def _address(member: Member, url: str) -> str:
    """Return an address that a browser can load. Matrix gives a picture only to the bot."""
    connections = member.community.connections.filter(kind=MATRIX.kind)
    if url.startswith("mxc://") and (connection := connections.first()):
        with suppress(Failure):
            content = Matrix(connection).picture(url) or b""
            return f"data:image/png;base64,{b64encode(content).decode()}"
    return url
