"""The review desk: one case at a time. Each action answers with the next case."""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.desk.backlog import backlog, capped_count, out_of_reach
from annotate.desk.card import Card
from annotate.desk.forms import EscalationForm, FilterForm, cursor
from annotate.desk.surroundings import with_text
from annotate.desk.verdicts import decide_from
from annotate.display.wording import summary
from annotate.labelling.items import open_to
from moderation.cases import claims
from moderation.cases.queue import free_for
from moderation.models import Comment, Member
from moderation.record.errors import Conflict, Refused
from moderation.record.locks import writing
from moderation.review.escalate import escalate as escalate_case
from moderation.review.undo import undo as undo_batch
from moderation.web.access import member_page, page
from moderation.web.forms import cleaned


@member_page
def desk(request: HttpRequest, member: Member) -> HttpResponse:
    return _next_case(request, member)


@member_page
def comment(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    return _one_comment(request, member, id)


@member_page
@require_POST
def decide(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    get_object_or_404(member.community.comments.only("pk", "community"), pk=id)
    try:
        # One turn at the lock for both, as bulk work may have a turn between any two.
        with writing(member.community_id):
            decisions, left = decide_from(request, member)
            case_id = _claim_next(request, member)
    except (Conflict, Refused) as problem:
        return _one_comment(request, member, id, problem=problem)
    said = summary(decisions) + (f" {left:,} had changed and were left." if left else "")
    return _claimed_case(request, member, case_id, said=said, batch=decisions[0].batch)


@member_page
@require_POST
def undo(request: HttpRequest, member: Member, batch: UUID) -> HttpResponse:
    try:
        undone = undo_batch(member, batch)
    except Conflict as problem:
        return _next_case(request, member, problem=problem)
    shown = min(undone, key=lambda decision: decision.with_wave)
    return _one_comment(request, member, shown.comment_id, said="Undone.")


@member_page
@require_POST
def skip(request: HttpRequest, member: Member) -> HttpResponse:
    claims.skip(member)
    return _next_case(request, member)


@member_page
@require_POST
def unskip(request: HttpRequest, member: Member) -> HttpResponse:
    claims.bring_back_skipped(member)
    return _next_case(request, member)


@member_page
@require_POST
def escalate(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    case = get_object_or_404(member.community.cases, pk=id)
    try:
        escalate_case(member, case.pk, **cleaned(EscalationForm(request.POST)))
    except (Conflict, Refused) as problem:
        return _one_comment(request, member, case.comment_id, problem=problem)
    return _next_case(request, member, said="Escalated to the admins.")


@member_page
@require_POST
def renew(request: HttpRequest, member: Member) -> HttpResponse:
    claims.renew(member)
    return HttpResponse(status=204)


@member_page
def arrivals(request: HttpRequest, member: Member) -> HttpResponse:
    """New cases wait behind a button, so that nothing moves under a moderator's hands."""
    cases = free_for(member).filter(_within(request, member), pk__gt=cursor(request.GET))
    return page(request, member, "desk/arrivals.html", count=capped_count(cases))


def _within(request: HttpRequest, member: Member) -> Q:
    return FilterForm(request.GET).filters().cases(member.community) if request.GET else Q()


def _next_case(request: HttpRequest, member: Member, **context: Any) -> HttpResponse:
    return _claimed_case(request, member, _claim_next(request, member), **context)


def _claim_next(request: HttpRequest, member: Member) -> int | None:
    return claims.claim_next(member, _within(request, member), with_wave=True)


def _claimed_case(
    request: HttpRequest, member: Member, case_id: int | None, **context: Any
) -> HttpResponse:
    within = _within(request, member)
    if case_id:
        context["card"] = Card(_shown().get(cases=case_id), member)
    else:
        context["out_of_reach"] = out_of_reach(member, within)
        context["spot_checks"] = open_to(member, None).count()
    address = reverse("desk", args=[member.community.slug])
    return _desk_page(request, member, address, within, context)


def _one_comment(request: HttpRequest, member: Member, id: int, **context: Any) -> HttpResponse:
    shown = get_object_or_404(_shown(), community=member.community, pk=id)
    if case := shown.open_case:
        claims.claim(member, case)
        shown = _shown().get(pk=case.comment_id)
    context["card"] = Card(shown, member)
    address = reverse("comment", args=[member.community.slug, shown.pk])
    return _desk_page(request, member, address, _within(request, member), context)


def _shown() -> QuerySet[Comment]:
    return with_text().select_related("case")


def _desk_page(
    request: HttpRequest, member: Member, address: str, within: Q, context: dict[str, Any]
) -> HttpResponse:
    query = f"?{request.GET.urlencode()}" if request.GET else ""
    response = page(
        request,
        member,
        "desk/desk.html" if "HX-Request" not in request.headers else "desk/swap.html",
        status=409 if isinstance(context.get("problem"), Conflict) else 200,
        query=query,
        backlog=backlog(member.community, within),
        rules=member.community.rules.filter(retired=False),
        **context,
    )
    response["HX-Replace-Url"] = address + query
    return response
