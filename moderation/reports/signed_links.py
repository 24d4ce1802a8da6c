"""Signed links to the report page. A platform makes them itself; see docs/integrating.md."""

import hashlib
import hmac
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse

from moderation.models import Community


def report_link(community: Community, comment: str, reporter: str = "") -> str:
    query = {"comment": comment, "reporter": reporter}
    query["signature"] = signature(community, comment, reporter)
    return f"{settings.SITE_URL}{reverse('report', args=[community.slug])}?{urlencode(query)}"


def signature(community: Community, comment: str, reporter: str) -> str:
    # No id holds NUL, so no other pair of ids gives the same message.
    message = f"{comment}\0{reporter}".encode()
    return hmac.new(community.link_secret.encode(), message, hashlib.sha256).hexdigest()
