"""The list view: filters, search, saved queues and bulk decisions."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.desk.backlog import backlog, capped_count
from annotate.desk.forms import FilterForm, SaveQueueForm, cursor
from annotate.desk.listing import list_page
from annotate.desk.verdicts import decide_from, undone
from moderation.models import Case, Member
from moderation.record.errors import Conflict, Refused
from moderation.review.undo import last_to_undo
from moderation.review.undo import undo as undo_batch
from moderation.web.access import done, member_page, page
from moderation.web.forms import cleaned


@member_page
def comments(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method != "POST":
        return _list(request, member)
    try:
        said = decide_from(request, member)
    except (Conflict, Refused) as problem:
        return _list(request, member, problem=f"Nothing was decided. {problem}")
    return _list(request, member, said=said)


@member_page
@require_POST
def undo(request: HttpRequest, member: Member, batch: UUID) -> HttpResponse:
    try:
        undo_batch(member, batch)
    except Conflict as problem:
        return _list(request, member, problem=problem)
    return _list(request, member, said=undone(member, batch))


@member_page
@require_POST
def save_queue(request: HttpRequest, member: Member) -> HttpResponse:
    name, query = cleaned(SaveQueueForm(request.POST))["name"], _filters_in(request).urlencode()
    if not member.community.saved_queues.get_or_create(name=name, defaults={"query": query})[1]:
        raise Refused(f"A queue is called “{name}” already. Pick another name.")
    messages.success(request, f"Saved the queue “{name}”.")
    return redirect(f"{reverse('comments', args=[member.community.slug])}?{query}")


@member_page
@require_POST
def delete_queue(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    member.community.saved_queues.filter(pk=id).delete()
    return done(request, member, "comments", "Deleted the queue. Its cases still wait.")


def _filters_in(request: HttpRequest) -> QueryDict:
    query = QueryDict(mutable=True)
    query.update(
        {name: request.GET[name] for name in FilterForm.base_fields if request.GET.get(name)}
    )
    return query


def _list(request: HttpRequest, member: Member, **context: Any) -> HttpResponse:
    community = member.community
    form = FilterForm(request.GET)
    filters = form.filters()
    rows, after = list_page(member, filters, cursor(request.GET))
    query = _filters_in(request)
    queues = list(community.saved_queues.all())
    return page(
        request,
        member,
        "desk/list.html",
        status=409 if "problem" in context else 200,
        form=form.with_choices(community),
        filters=filters,
        narrowed=bool(query.keys() - {"q", "everything"}),
        filter_query=query.urlencode(),
        queues=queues,
        teams=community.teams.filter(
            retired=False, **({} if member.sees_figures else {"memberships__member": member})
        ),
        saved_as=next((queue for queue in queues if queue.query == query.urlencode()), None),
        rows=rows,
        after=after,
        backlog=filters.waiting_only and backlog(community, filters.cases(community)),
        matches=not filters.waiting_only and capped_count(filters.comments(community)),
        to_undo=last_to_undo(member),
        newest_case=Case.objects.values_list("pk", flat=True).last() or 0,
        rules=community.rules.filter(retired=False),
        **context,
    )
