"""Carry out the decision that a page posted."""

from django.http import HttpRequest

from annotate.desk.forms import DecisionForm
from moderation.models import Decision, Member, Verdict
from moderation.record.errors import Refused
from moderation.review.decide import decide
from moderation.review.rules import cited_rule
from moderation.web.forms import cleaned


def posted_value(request: HttpRequest) -> bool:
    """Return True for remove, as a label has it."""
    if request.POST.get("verdict") not in Verdict.values:
        raise Refused("Choose Keep or Remove.")
    return request.POST["verdict"] == Verdict.REMOVE


def decide_from(request: HttpRequest, member: Member) -> tuple[list[Decision], int]:
    """Return the decisions, and how many of the wave were left because they had changed."""
    sent = cleaned(DecisionForm(request.POST))
    verdict = Verdict(sent["verdict"])
    rule = cited_rule(member.community, verdict, sent["rule"])
    decisions = decide(
        member, sent["seen"], verdict, rule=rule, wave=sent["wave"], message=sent["message"]
    )
    if not decisions:
        raise Refused("Those comments are not in this community.")
    return decisions, len(sent["wave"].keys() - {decision.comment_id for decision in decisions})
