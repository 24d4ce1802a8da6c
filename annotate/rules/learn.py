"""Learn a rule from all that is known of it, and keep what was learned up to date."""

import hashlib

from django.db.models import QuerySet

from ml.serving.bert import Bert
from ml.serving.rules import RuleHead
from moderation.labels.standing import may_train, standing_labels
from moderation.models import Community, Label, LearnedRule, Revision, Rule
from moderation.policy.rules import rules_named
from moderation.record.locks import writing
from moderation.scoring.live_model import cascade_of

_MOST_LABELS = 1000
_KEPT = 200
_ORDINARY = 1000


def learn_rules() -> None:
    """Learn again each rule whose examples have changed, and learn those that are needed."""
    for community in Community.objects.filter(rules__retired=False).distinct():
        if (needed := needed_rules(community)) and bert_of(community).ready:
            for rule in community.rules.filter(retired=False, key__in=needed):
                learn(rule)


def needed_rules(community: Community) -> set[str]:
    """Return the keys of those that have been learned, or that the policy acts on."""
    needed = set(community.learned_rules.values_list("key", flat=True))
    needed.update(community.rules.filter(opens_cases=True).values_list("key", flat=True))
    for automation in community.automations.filter(retired=False, when__has_key="rule_at_least"):
        needed |= rules_named(automation)
    return needed


def learn(rule: Rule) -> RuleHead:
    """Return the rule's head. Fit and store it first, unless nothing has changed."""
    community, examples = rule.community, examples_of(rule)
    adapter = bert_of(community).sha256
    data = hashlib.sha256(ascii((adapter, rule.title, rule.text, examples)).encode()).hexdigest()
    if learned := community.learned_rules.filter(key=rule.key, data_sha256=data).first():
        stored: RuleHead = learned.head
        return stored
    head = fit(rule, examples)
    with writing(community.pk):
        if community.rules.filter(key=rule.key, retired=False).exists():
            values = {"head": head, "adapter_sha256": adapter, "data_sha256": data}
            LearnedRule.objects.update_or_create(community=community, key=rule.key, defaults=values)
    return head


def fit(rule: Rule, examples: dict[str, bool]) -> RuleHead:
    # Only a process that learns a rule should load the training code.
    from ml.training.community.rules import fit_rule

    community = rule.community
    (bert := bert_of(community)).prepare()
    # A removal under another rule says nothing of this one, but a Keep clears a text of them all.
    kept = _newest(standing_labels(community).filter(value=False), _KEPT)
    recent = may_train(community).values_list("current__text", flat=True)[:_ORDINARY]
    ordinary = [text for text in dict.fromkeys([*kept, *recent]) if text not in examples]
    head: RuleHead = fit_rule(bert, f"{rule.title}. {rule.text}", examples, ordinary)
    return head


def examples_of(rule: Rule) -> dict[str, bool]:
    """Return texts with whether they break the rule: removals that cite it, ticks and examples."""
    community = rule.community
    citing = community.decisions.filter(rule__in=community.rules.filter(key=rule.key))
    cited = standing_labels(community).filter(value=True, decision__in=citing)
    ticked = community.rule_labels.filter(key=rule.key, revision__state=Revision.State.STORED)
    return (
        dict.fromkeys(_newest(cited, _MOST_LABELS), True)
        | dict(ticked.order_by("-pk").values_list("revision__text", "breaks")[:_MOST_LABELS])
        | dict.fromkeys(rule.fine, False)
        | dict.fromkeys(rule.breaks, True)
    )


def bert_of(community: Community) -> Bert:
    return cascade_of(community, community.live_model).bert.remembering


def _newest(labels: QuerySet[Label], count: int) -> list[str]:
    return list(labels.order_by("-pk").values_list("revision__text", flat=True)[:count])
