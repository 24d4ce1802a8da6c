"""The frame in which a moderator looks at an attached picture."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.csp import CSP
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.csp import csp_override

from annotate.display.attachments import is_a_picture
from moderation.models import Member, Revision
from moderation.web.access import member_page

_POLICY: dict[str, list[str]] = {
    "img-src": ["https:", "http:"],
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
    return render(request, "desk/picture.html", {"url": attachment["url"]})
