"""Find the rule that a removal cites."""

from moderation.models import Community, Rule, Verdict
from moderation.record.errors import Refused


def cited_rule(community: Community, verdict: Verdict, number: int | None) -> Rule | None:
    if number is None:
        return None
    if verdict != Verdict.REMOVE:
        raise Refused("Only a removal cites a rule.", field="rule")
    if not (rule := community.rules.filter(number=number, retired=False).first()):
        raise Refused(f"This community has no rule {number}.", field="rule")
    return rule
