"""Past decisions, and the way to reverse one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.desk.forms import FilterForm, ReversalForm, cursor, deciders
from annotate.desk.history import history_page
from annotate.display.wording import summary
from moderation.models import Decision, Member
from moderation.review.reverse import reverse as reverse_decision
from moderation.web.access import back, member_page, page
from moderation.web.forms import cleaned


@member_page
def history(request: HttpRequest, member: Member) -> HttpResponse:
    by = FilterForm(request.GET).filters().decided_by
    entries, after = history_page(member.community, by, cursor(request.GET))
    people = deciders(member.community)
    return page(
        request, member, "desk/history.html", entries=entries, after=after, by=by, people=people
    )


@member_page
@require_POST
def reverse(request: HttpRequest, member: Member, id: int) -> HttpResponse:
    decision = get_object_or_404(member.community.decisions, pk=id)
    decisions = reverse_decision(member, decision, **cleaned(ReversalForm(request.POST)))
    went_along = Decision.objects.filter(batch=decision.batch, lead=decision.comment_id).count()
    messages.success(request, summary(decisions, left=max(went_along + 1 - len(decisions), 0)))
    return back(request, "history", member.community.slug)
