"""The page for one group of a community's settings."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from moderation.communities.settings import change_settings
from moderation.models import Community, Member
from moderation.record.admin_log import Area
from moderation.web.access import page
from moderation.web.forms import EditForm, posted


class CommunityForm(EditForm, ModelForm):
    area = Area.SETTINGS

    def __init__(self, member: Member, data: Any) -> None:
        # A copy, as a form writes even invalid values into its instance.
        super().__init__(data, instance=Community.objects.get(pk=member.community_id))


def settings_page(
    request: HttpRequest, member: Member, template: str, form_class: type[CommunityForm]
) -> HttpResponse:
    """Show a form for some of the community's fields, and save those that were changed."""
    form = form_class(member, posted(request))
    if not form.is_valid():
        return page(request, member, template, form=form, site_url=settings.SITE_URL)
    change_settings(member.community, member.user, form.area, **form.changes)
    messages.success(request, "Saved.")
    return redirect(request.path)
