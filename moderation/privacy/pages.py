"""An admin sets retention, and exports or erases one person."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from moderation.communities.settings_page import CommunityForm, settings_page
from moderation.models import Author, Community, Evidence, Member, Sanction
from moderation.privacy.erase import erase_author, erase_comment
from moderation.privacy.export import export_person
from moderation.record.admin_log import log_export
from moderation.record.errors import Refused
from moderation.record.text import storable
from moderation.web.access import admin_page, done, page


class RetentionForm(CommunityForm):
    class Meta:
        model = Community
        fields = ["retention_days"]


@admin_page
@require_POST
def export(request: HttpRequest, member: Member) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="person.json"'}
    found = export_person(person := _named(request, member))
    log_export(member.community, member.user, f"all on person no. {person.pk}")
    return JsonResponse(found, headers=headers, json_dumps_params={"indent": 2})


@admin_page
def erase(request: HttpRequest, member: Member) -> HttpResponse:
    """Ask first, as this cannot be undone."""
    if "sure" in request.POST:
        kept = erase_author(member.community, _named(request, member).external_id, by=member.user)
        return _erased(request, member, kept, "privacy", "Erased")
    if request.method == "POST":
        return redirect(f"{request.path}?person={_named(request, member).pk}")
    id = request.GET.get("person", "")
    people = member.community.authors.filter(erased=False)
    if not (person := people.filter(pk=int(id[:18]) if id.isdecimal() else 0).first()):
        return redirect("privacy", member.community.slug)
    lasting = person.sanctions.filter(kind__in=Sanction.LASTING, undone_at=None, has_ended=False)
    return page(request, member, "privacy/erase.html", person=person, lasting=lasting)


@admin_page
@require_POST
def erase_text(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    """Erase a text that was pasted, uploaded or imported."""
    comment = get_object_or_404(member.community.comments, pk=id, is_live=False)
    kept = erase_comment(member.community, comment.pk, by=member.user)
    return _erased(request, member, kept, "desk", "Erased the text")


def _erased(
    request: HttpRequest, member: Member, kept: list[Evidence], then: str, said: str
) -> HttpResponse:
    if not kept:
        return done(request, member, then, f"{said}.")
    numbers = Truncator(", ".join(str(one.pk) for one in kept)).chars(100)
    return done(request, member, "evidence", f"{said}, but for what is in evidence no. {numbers}.")


def _named(request: HttpRequest, member: Member) -> Author:
    people = member.community.authors.filter(erased=False)
    if person := people.filter(external_id=storable(request.POST.get("person", ""))).first():
        return person
    raise Refused("No author or reporter has that id.")


@admin_page
def privacy(request: HttpRequest, member: Member) -> HttpResponse:
    return settings_page(request, member, "privacy/privacy.html", RetentionForm)
