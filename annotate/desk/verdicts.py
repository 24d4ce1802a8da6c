"""Carry out the decision that a page posted."""

from uuid import UUID

from django.http import HttpRequest

from annotate.desk.forms import DecisionForm
from annotate.display.wording import comments, summary
from moderation.models import Member, Verdict
from moderation.record.errors import Refused
from moderation.review.decide import decide
from moderation.review.rules import cited_rule
from moderation.web.forms import cleaned


def posted_value(request: HttpRequest) -> bool:
    """Return True for remove, as a label has it."""
    if request.POST.get("verdict") not in Verdict.values:
        raise Refused("Choose Keep or Remove.")
    return request.POST["verdict"] == Verdict.REMOVE


def decide_from(request: HttpRequest, member: Member) -> str:
    """Decide as the posted form says, and return what was done, in words."""
    sent = cleaned(DecisionForm(request.POST))
    verdict = Verdict(sent["verdict"])
    rule = cited_rule(
        member.community, verdict, sent["rule"], [int(id) for id in sent["rules"].split()]
    )
    names = ("wave", "message", "removed_for", "support", "removes_copies")
    more = {name: sent[name] for name in names}
    if not (decisions := decide(member, sent["seen"], verdict, rule=rule, **more)):
        raise Refused("Those comments are not in this community.")
    said = summary(decisions, left=len(sent["wave"].keys() - {one.comment_id for one in decisions}))
    return (
        f"{said} The message of support is on its way to the platform." if sent["support"] else said
    )


def undone(member: Member, batch: UUID | None) -> str:
    """Say how much of the batch has been undone."""
    left = member.community.decisions.standing().filter(batch=batch).count() if batch else 0
    return f"Undone, but for {comments(left)} that had changed since." if left else "Undone."
