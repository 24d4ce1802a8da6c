"""Label one comment at a time, blind to its score and to what others said."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.desk.backlog import CAP, Backlog, capped_count
from annotate.desk.surroundings import surroundings
from annotate.desk.verdicts import posted_value
from annotate.labelling import answers
from annotate.labelling.items import open_to
from annotate.models import Item
from moderation.models import Member
from moderation.record.errors import Conflict
from moderation.web.access import moderator_page, page


@moderator_page
def label(request: HttpRequest, member: Member, id: int | None = None) -> HttpResponse:
    """Show a job's next item. With no job, one that needs a second opinion."""
    if id:
        get_object_or_404(member.community.labelling_jobs, pk=id)
    return _next_item(request, member, id)


@moderator_page
@require_POST
def answer(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    item = get_object_or_404(Item, job__community=member.community, pk=id)
    value = None if "skip" in request.POST else posted_value(request)
    try:
        outcome = answers.answer(member, item, value)
    except Conflict as problem:
        return _next_item(request, member, _job_of(item), problem=problem)
    said = {None: "Skipped.", True: "Marked remove.", False: "Marked keep."}[value]
    answered = None if value is None else item
    return _next_item(request, member, _job_of(item), said=f"{said} {outcome}", answered=answered)


@moderator_page
@require_POST
def undo(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    item = get_object_or_404(Item, job__community=member.community, pk=id)
    try:
        answers.undo_answer(member, item)
    except Conflict as problem:
        return _next_item(request, member, _job_of(item), problem=problem)
    return _next_item(request, member, _job_of(item), first=item.pk, said="Undone.")


def _job_of(item: Item) -> int | None:
    return None if item.job.is_second_opinions else item.job_id


def _next_item(
    request: HttpRequest, member: Member, job_id: int | None, first: int | None = None, **more: Any
) -> HttpResponse:
    item = answers.take_item(member, job_id, first=first)
    left = capped_count(open_to(member, job_id))
    return page(
        request,
        member,
        "labelling/item.html",
        status=409 if "problem" in more else 200,
        item=item,
        parent=item and surroundings(item.revision.comment).parent,
        job=job_id and member.community.labelling_jobs.get(pk=job_id),
        backlog=Backlog(left, is_capped=left == CAP),
        rules=member.community.rules.filter(retired=False),
        **more,
    )
