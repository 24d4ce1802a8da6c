"""Authors by risk, one author's page, and what can be done about them."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from annotate.authors.graphml import graphml
from annotate.authors.profile import STRIKE_DAYS, Profile
from annotate.authors.ties import hostile_ties
from annotate.desk.surroundings import with_text
from annotate.desk.verdicts import undone
from annotate.display.wording import comments
from annotate.models import Network
from moderation.authors import marks, sanctions
from moderation.authors.forms import SanctionForm
from moderation.connectors.registry import platform_of
from moderation.models import Author, Member, Sanction
from moderation.models.case import NOTE_LENGTH
from moderation.record.admin_log import log_export
from moderation.record.errors import Refused
from moderation.record.text import storable
from moderation.web.access import admin_page, back, done, member_page, page
from moderation.web.forms import cleaned

_LISTED = 50
_RECENT = 10


class NoteForm(forms.Form):
    text = forms.CharField(max_length=NOTE_LENGTH)


@member_page
def authors(request: HttpRequest, member: Member) -> HttpResponse:
    community = member.community
    if name := storable(request.GET.get("id", "")):
        people = community.authors.filter(erased=False)
        found = people.filter(external_id=name).first() or people.filter(profile__name=name).first()
        if not found:
            raise Refused("No author has that id or name.")
        return redirect("author", community.slug, found.pk)
    return page(
        request,
        member,
        "authors/authors.html",
        standings=community.standings.select_related("author").order_by("-risk")[:_LISTED],
        network=Network.objects.filter(community=community).first(),
    )


@member_page
def author(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    shown = _own(member, id)
    at_them = (
        hostile_ties(member.community)
        .filter(target=shown)
        .order_by("-pk")
        .values_list("comment", flat=True)
    )
    return page(
        request,
        member,
        "authors/author.html",
        author=shown,
        profile=Profile(shown),
        strike_days=STRIKE_DAYS,
        sanctions=shown.sanctions.select_related("by", "appeal").order_by("-pk"),
        notes=shown.notes.select_related("by").order_by("pk"),
        at_them=with_text().filter(pk__in=list(at_them[:_RECENT])).order_by("-pk"),
    )


@member_page
@require_POST
def sanction(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    made = sanctions.sanction(member, _own(member, id), **cleaned(SanctionForm(request.POST)))
    said = [f"{made.get_kind_display()}: done."]
    if (platform := platform_of(made.author)) and made.kind in platform.lacks:
        said = [f"It is on their record here, but {platform.name} cannot {made.kind} anyone."]
    if made.batch:
        said.append(
            f"Removed {comments(member.community.decisions.filter(batch=made.batch).count())}."
        )
    if made.batch and (
        left := sanctions.removable(
            member, made.author, waiting=made.kind != Sanction.Kind.REMOVE_ALL
        ).count()
    ):
        said.append(f"That is the most at once, and {left:,} are left.")
    messages.success(request, " ".join([*said, "It can be undone on the author's page."]))
    return back(request, "author", member.community.slug, id)


@member_page
@require_POST
def undo(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    sanctions.undo_sanction(member, made := get_object_or_404(member.community.sanctions, pk=id))
    return done(request, member, "author", undone(member, made.batch), made.author_id)


@member_page
@require_POST
def mark(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    marks.mark_author(
        member, _own(member, id), request.POST.get("mark", ""), request.POST.get("was")
    )
    return done(request, member, "author", "", id)


@member_page
@require_POST
def note(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    marks.note_author(member, _own(member, id), **cleaned(NoteForm(request.POST)))
    return done(request, member, "author", "", id)


@admin_page
def network(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    log_export(member.community, member.user, "the network of authors")
    return StreamingHttpResponse(
        graphml(member.community),
        content_type="application/graphml+xml",
        headers={"Content-Disposition": f'attachment; filename="{member.community.slug}.graphml"'},
    )


def _own(member: Member, id: int) -> Author:
    return get_object_or_404(member.community.authors, pk=id, erased=False)
