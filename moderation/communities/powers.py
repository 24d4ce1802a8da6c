"""An admin chooses what moderators may do."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from moderation.communities.settings import change_settings
from moderation.models import Member
from moderation.record.admin_log import Area
from moderation.web.access import admin_page, done


@admin_page
@require_POST
def bans(request: HttpRequest, member: Member) -> HttpResponse:
    allowed = "allow" in request.POST
    change_settings(member.community, member.user, Area.MEMBERS, moderators_ban_for_good=allowed)
    return done(request, member, "members", "Saved.")
