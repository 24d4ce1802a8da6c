"""The review desk: one case at a time. Each action answers with the next case."""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.desk.backlog import backlog, capped_count, out_of_reach
from annotate.desk.card import Card
from annotate.desk.forms import EscalationForm, FilterForm, SanctionAppealForm, SkipForm, cursor
from annotate.desk.surroundings import with_text
from annotate.desk.verdicts import decide_from, undone
from moderation.authors.sanctions import decide_appeal
from moderation.cases import claims
from moderation.cases.queue import free_for, why_not_theirs
from moderation.cases.teaching import waiting_teaching_cases
from moderation.models import Case, Comment, Member
from moderation.record.errors import Conflict, Refused
from moderation.record.locks import writing
from moderation.review.escalate import escalate as escalate_case
from moderation.review.undo import last_to_undo
from moderation.review.undo import undo as undo_batch
from moderation.web.access import member_page, page
from moderation.web.forms import cleaned


@member_page
def desk(request: HttpRequest, member: Member) -> HttpResponse:
    if not member.decides:
        return redirect("comments", member.community.slug)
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
            said = decide_from(request, member)
            case_id = _claim_next(request, member)
    except (Conflict, Refused) as problem:
        return _one_comment(request, member, id, problem=problem)
    return _claimed_case(request, member, case_id, said=said)


@member_page
@require_POST
def undo(request: HttpRequest, member: Member, batch: UUID) -> HttpResponse:
    try:
        decisions = undo_batch(member, batch)
    except Conflict as problem:
        return _next_case(request, member, problem=problem)
    shown = min(decisions, key=lambda decision: decision.lead_id or 0)
    return _one_comment(request, member, shown.comment_id, said=undone(member, batch))


@member_page
@require_POST
def skip(request: HttpRequest, member: Member) -> HttpResponse:
    claims.skip(
        member,
        get_object_or_404(member.community.cases, pk=cleaned(SkipForm(request.POST))["case"]),
    )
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
        sent = cleaned(EscalationForm(request.POST))
        count = escalate_case(member, case.pk, **sent)
    except (Conflict, Refused) as problem:
        if case.comment_id:
            return _one_comment(request, member, case.comment_id, problem=problem)
        return _one_sanction_appeal(request, member, case, problem=problem)
    team = member.community.teams.filter(pk=sent["team"]).first()
    to = f"to the team {team.name}" if team else "to the admins"
    said = f"Escalated {to}." if count == 1 else f"Escalated {count:,} cases {to}."
    return _next_case(request, member, said=said)


@member_page
def sanction_appeal(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    sanction = get_object_or_404(member.community.sanctions, pk=id, case__isnull=False)
    case = sanction.case
    if request.method != "POST":
        return _one_sanction_appeal(request, member, case)
    try:
        appeal = decide_appeal(member, sanction, **cleaned(SanctionAppealForm(request.POST)))
    except (Conflict, Refused) as problem:
        return _one_sanction_appeal(request, member, case, problem=problem)
    said = "Turned the appeal down."
    if appeal.is_upheld:
        said = f"Upheld the appeal. The sanction is {undone(member, sanction.batch).lower()}"
    # Or Undo would stand beside that, and take back an earlier decision.
    return _next_case(request, member, said=said, to_undo=None)


@member_page
@require_POST
def renew(request: HttpRequest, member: Member) -> HttpResponse:
    claims.renew(member)
    return HttpResponse(status=204)


@member_page
def arrivals(request: HttpRequest, member: Member) -> HttpResponse:
    """Offer new cases behind a button, so that nothing moves under a moderator's hands."""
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
    if case_id and (shown := _shown().filter(cases=case_id).first()):
        context |= _card(member, shown, case_id)
    elif case_id:
        context["case"] = Case.objects.get(pk=case_id)
    else:
        context["out_of_reach"] = out_of_reach(member, within)
    address = reverse("desk", args=[member.community.slug])
    return _desk_page(request, member, address, within, context)


def _one_comment(request: HttpRequest, member: Member, id: int, **context: Any) -> HttpResponse:
    shown = get_object_or_404(_shown(), community=member.community, pk=id)
    case = shown.open_case
    # After an undo or a refusal, a teaching case is shown again as blind as it was.
    if context and not case:
        case = waiting_teaching_cases(member.community_id).filter(comment=shown).first()
    if case:
        claims.claim(member, case)
        shown = _shown().get(pk=id)
    context |= _card(member, shown, case.pk if case else None)
    address = reverse("comment", args=[member.community.slug, shown.pk])
    return _desk_page(request, member, address, _within(request, member), context)


def _one_sanction_appeal(
    request: HttpRequest, member: Member, case: Case, **context: Any
) -> HttpResponse:
    claims.claim(member, case)
    context["case"] = Case.objects.get(pk=case.pk)
    address = reverse("answer-sanction", args=[member.community.slug, case.sanction_id])
    return _desk_page(request, member, address, _within(request, member), context)


def _card(member: Member, shown: Comment, case_id: int | None) -> dict[str, Any]:
    if case_id and not shown.open_case:
        shown.case = Case.objects.get(pk=case_id)
    return {"card": Card(shown, member), "case": shown.open_case}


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
        not_theirs=why_not_theirs(member, context.get("case")),
        teams=member.community.teams.filter(retired=False),
        backlog=backlog(member.community, within),
        rules=member.community.rules.filter(retired=False),
        **{"to_undo": last_to_undo(member)} | context,
    )
    response["HX-Replace-Url"] = address + query
    return response
