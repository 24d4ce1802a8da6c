"""An admin sets retention, and exports or erases one person."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from moderation.communities.settings_page import settings_page
from moderation.models import Author, Community, Member
from moderation.privacy.erase import erase_author
from moderation.privacy.export import export_person
from moderation.record.errors import Refused
from moderation.record.text import storable
from moderation.web.access import admin_page, done, page


class RetentionForm(forms.ModelForm):
    class Meta:
        model = Community
        fields = ["retention_days"]


@admin_page
@require_POST
def export(request: HttpRequest, member: Member) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="person.json"'}
    found = export_person(_named(request, member))
    return JsonResponse(found, headers=headers, json_dumps_params={"indent": 2})


@admin_page
@require_POST
def erase(request: HttpRequest, member: Member) -> HttpResponse:
    """The one thing that cannot be undone, and so the one that asks first."""
    person = _named(request, member)
    if "sure" not in request.POST:
        return page(request, member, "privacy/erase.html", person=person)
    erase_author(member.community, person.external_id)
    return done(request, member, "privacy", "Erased.")


def _named(request: HttpRequest, member: Member) -> Author:
    people = member.community.authors.filter(erased=False)
    if person := people.filter(external_id=storable(request.POST.get("person", ""))).first():
        return person
    raise Refused("No author or reporter has that id.")


@admin_page
def privacy(request: HttpRequest, member: Member) -> HttpResponse:
    return settings_page(request, member, "privacy/privacy.html", RetentionForm)
