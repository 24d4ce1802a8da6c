"""What a policy would have done to recent comments, and how moderators decided those."""

from collections.abc import Mapping
from dataclasses import dataclass

from moderation.models import Comment, Community, Verdict
from moderation.policy.facts import Facts
from moderation.policy.gather import facts_of, stored_result
from moderation.policy.outcome import Automations, Policy, outcome
from moderation.policy.strikes import ages, strikes_around

NEWEST = 2000


@dataclass(frozen=True)
class Tried:
    """Some of the comments that were tried."""

    comments: list[Comment]

    @property
    def removed(self) -> int:
        return self._decided(Verdict.REMOVE)

    @property
    def kept(self) -> int:
        return self._decided(Verdict.KEEP)

    def _decided(self, verdict: Verdict) -> int:
        decisions = (comment.decision for comment in self.comments)
        return sum(1 for one in decisions if one and one.by_id and one.verdict == verdict)


def recent_facts(community: Community, automations: Automations) -> dict[Comment, Facts]:
    """Return the facts of the newest comments that have been scored, history included."""
    newest = (
        community.comments.filter(is_account=False)
        .order_by("-pk")
        .select_related("current", "score", "author", "decision")
    )
    results = {
        comment: stored_result(comment.score)
        for comment in newest[:NEWEST]
        if comment.score and comment.revision.has_text
    }
    facts = facts_of(results, automations)
    struck = strikes_around(list(results), automations)
    # An automation also looks at a comment when its removal adds a strike.
    for comment, own in facts.items():
        if (
            (decision := comment.decision)
            and decision.verdict == Verdict.REMOVE
            and comment.author_id
        ):
            own.strikes = ages(struck.get(comment.author_id, []), decision.created_at)
    return facts


def hits_by_automation(policy: Policy, facts: Mapping[Comment, Facts]) -> dict[str, Tried]:
    found = {automation.name: Tried([]) for automation in policy.automations.all}
    for comment, own in facts.items():
        for match in outcome(own, policy).matches:
            found[match.automation.name].comments.append(comment)
    return found
