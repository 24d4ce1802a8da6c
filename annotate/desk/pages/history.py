"""Past decisions, and the way to reverse one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from annotate.desk.forms import FilterForm, ReversalForm, cursor, deciders
from annotate.desk.history import history_page
from annotate.display.wording import summary
from moderation.models import Member
from moderation.review.reverse import reverse as reverse_decision
from moderation.web.access import done, member_page, page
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
    return done(request, member, "history", summary(decisions))
