"""Add, reword and retire a community's rules."""

import hashlib
import json
from collections.abc import Collection
from itertools import count
from typing import Any

from django.utils.text import slugify

from moderation.models import Automation, Community, Rule
from moderation.models.community import KEY_LENGTH
from moderation.policy import actions
from moderation.record.admin_log import Actor, Area, log, log_change, values_of
from moderation.record.errors import Refused
from moderation.record.locks import writing

MOST_RULES = 100


def add_rule(
    community: Community,
    title: str,
    text: str = "",
    key: str = "",
    *,
    by: Actor = None,
    **more: Any,
) -> Rule:
    """Add a rule under the lowest free number, which is what to press for it on the desk."""
    with writing(community.pk):
        taken = set(community.rules.filter(retired=False).values_list("number", flat=True))
        if len(taken) >= MOST_RULES:
            raise Refused(f"A community can have {MOST_RULES} rules.")
        number = min(set(range(1, len(taken) + 2)) - taken)
        key = key or new_key(title, set(community.rules.values_list("key", flat=True)))
        rule = community.rules.create(key=key, number=number, title=title, text=text, **more)
        log(community, by, Area.POLICY, f"Added the rule “{key}”", after=_values(rule))
        return rule


def new_key(title: str, taken: Collection[str]) -> str:
    stem = slugify(title).removeprefix("no-")[: KEY_LENGTH - 5].strip("-_") or "rule"
    keys = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(key for key in keys if key not in taken)


def change_rule(rule: Rule, *, by: Actor = None, **values: Any) -> Rule:
    """Change the rule. A new wording is a new row, with the same key and number."""
    with writing(rule.community_id):
        stored = Rule.objects.filter(pk=rule.pk, retired=False)
        if not (changed := stored.first()):
            raise Refused("This rule was changed or deleted while the page was open.")
        before = _values(changed)
        if any(
            values.get(name, getattr(changed, name)) != getattr(changed, name)
            for name in ("title", "text")
        ):
            stored.update(retired=True)
            changed.pk = None
        for name, value in values.items():
            setattr(changed, name, value)
        changed.save()
        action = f"Changed the rule “{rule.key}”"
        log_change(rule.community, by, Area.POLICY, action, before, _values(changed))
        return changed


def retire_rule(community: Community, rule_id: int, *, by: Actor = None) -> None:
    """Retire the rule, and forget what was learned of it."""
    with writing(community.pk):
        if not (rule := community.rules.filter(pk=rule_id, retired=False).first()):
            raise Refused("This rule was changed or deleted while the page was open.")
        for automation in community.automations.filter(retired=False):
            if rule.key in rules_named(automation):
                raise Refused(f"The automation “{automation.name}” needs this rule.")
        community.rules.filter(pk=rule.pk).update(retired=True)
        log(community, by, Area.POLICY, f"Deleted the rule “{rule.key}”", _values(rule))
        community.learned_rules.filter(key=rule.key).delete()
        community.rule_labels.filter(key=rule.key).delete()


def rules_named(automation: Automation) -> set[str]:
    cited = actions.parsed(automation.then).get(actions.REMOVE)
    return {*automation.when.get("rule_at_least", ()), *filter(None, [cited])}


def _values(rule: Rule) -> dict[str, object]:
    """Return what the admin log keeps. Examples may be users' comments, so it has their number."""
    digest = hashlib.sha256(json.dumps([rule.breaks, rule.fine]).encode()).hexdigest()[:8]
    examples = f"{len(rule.breaks)} that break it, {len(rule.fine)} that are fine ({digest})"
    return values_of(rule, "title", "text", "opens_cases", "threshold") | {"examples": examples}
