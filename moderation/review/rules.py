"""Find the rule that a removal cites."""

from collections.abc import Collection

from moderation.models import Community, Rule, Verdict
from moderation.record.errors import Conflict, Refused


def cited_rule(
    community: Community, verdict: Verdict, number: int | None, shown: Collection[int] = ()
) -> Rule | None:
    """Return the rule with this number. `shown` has the ids of the rules on the caller's page."""
    if number is None:
        return None
    if verdict != Verdict.REMOVE:
        raise Refused("Only a removal cites a rule.", field="rule")
    rule = community.rules.filter(number=number, retired=False).first()
    if shown and not (rule and rule.pk in shown):
        raise Conflict(f"Rule {number} has changed since it was shown.", cause="rule")
    if not rule:
        raise Refused(f"This community has no rule {number}.", field="rule")
    return rule
