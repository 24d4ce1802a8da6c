"""The page for one group of a community's settings."""

from django.conf import settings
from django.contrib import messages
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from moderation.communities.settings import change_settings
from moderation.models import Community, Member
from moderation.web.access import page


def settings_page(
    request: HttpRequest, member: Member, template: str, form_class: type[ModelForm]
) -> HttpResponse:
    """Show a form for some of the community's fields, and save those that were changed."""
    # A copy, as a form writes even invalid values into its instance.
    community = Community.objects.get(pk=member.community_id)
    form = form_class(request.POST if request.method == "POST" else None, instance=community)
    if not form.is_valid():
        return page(request, member, template, form=form, site_url=settings.SITE_URL)
    if form.has_changed():
        change_settings(member, **{field: form.cleaned_data[field] for field in form.changed_data})
    messages.success(request, "Saved.")
    return redirect(request.path)
