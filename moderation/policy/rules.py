"""Add, reword and retire a community's rules."""

from moderation.models import Community, Rule
from moderation.record.errors import Refused
from moderation.record.locks import writing


def add_rule(community: Community, title: str, text: str = "") -> Rule:
    """Add a rule under the lowest free number, which is its key on the desk."""
    with writing(community.pk):
        taken = set(community.rules.filter(retired=False).values_list("number", flat=True))
        number = min(set(range(1, len(taken) + 2)) - taken)
        return community.rules.create(number=number, title=title, text=text)


def reword_rule(rule: Rule, title: str, text: str) -> None:
    with writing(rule.community_id):
        if not Rule.objects.filter(pk=rule.pk, retired=False).update(retired=True):
            raise Refused("This rule was changed or deleted while the page was open.")
        rule.community.rules.create(number=rule.number, title=title, text=text)


def retire_rule(community: Community, rule_id: int) -> None:
    community.rules.filter(pk=rule_id).update(retired=True)
