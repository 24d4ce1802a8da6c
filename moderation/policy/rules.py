"""Add, reword and retire a community's rules."""

from collections.abc import Collection
from itertools import count
from typing import Any

from django.utils.text import slugify

from moderation.models import Automation, Community, Rule
from moderation.models.community import KEY_LENGTH
from moderation.policy import actions
from moderation.record.errors import Refused
from moderation.record.locks import writing

MOST_RULES = 100


def add_rule(community: Community, title: str, text: str = "", key: str = "", **more: Any) -> Rule:
    """Add a rule under the lowest free number, which is what to press for it on the desk."""
    with writing(community.pk):
        taken = set(community.rules.filter(retired=False).values_list("number", flat=True))
        if len(taken) >= MOST_RULES:
            raise Refused(f"A community can have {MOST_RULES} rules.")
        number = min(set(range(1, len(taken) + 2)) - taken)
        key = key or new_key(title, set(community.rules.values_list("key", flat=True)))
        return community.rules.create(key=key, number=number, title=title, text=text, **more)


def new_key(title: str, taken: Collection[str]) -> str:
    stem = slugify(title).removeprefix("no-")[: KEY_LENGTH - 5].strip("-_") or "rule"
    keys = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(key for key in keys if key not in taken)


def change_rule(rule: Rule, **values: Any) -> Rule:
    """Change the rule. A new wording is a new row, with the same key and number."""
    with writing(rule.community_id):
        stored = Rule.objects.filter(pk=rule.pk, retired=False)
        if not (changed := stored.first()):
            raise Refused("This rule was changed or deleted while the page was open.")
        if any(
            values.get(name, getattr(changed, name)) != getattr(changed, name)
            for name in ("title", "text")
        ):
            stored.update(retired=True)
            changed.pk = None
        for name, value in values.items():
            setattr(changed, name, value)
        changed.save()
        return changed


def retire_rule(community: Community, rule_id: int) -> None:
    """Retire the rule, and forget what was learned of it."""
    with writing(community.pk):
        if not (rule := community.rules.filter(pk=rule_id, retired=False).first()):
            raise Refused("This rule was changed or deleted while the page was open.")
        for automation in community.automations.filter(retired=False):
            if rule.key in rules_named(automation):
                raise Refused(f"The automation “{automation.name}” needs this rule.")
        community.rules.filter(pk=rule.pk).update(retired=True)
        community.learned_rules.filter(key=rule.key).delete()
        community.rule_labels.filter(key=rule.key).delete()


def rules_named(automation: Automation) -> set[str]:
    cited = actions.parsed(automation.then).get(actions.REMOVE)
    return {*automation.when.get("rule_at_least", ()), *filter(None, [cited])}
