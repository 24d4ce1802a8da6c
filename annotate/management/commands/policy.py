from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotate.rules.learn import examples_of, fit, learn
from annotate.rules.rounds import chances
from ml.serving.bert import BertUnavailable
from moderation.files.tables import read_text
from moderation.management.base import FlagdeskCommand, find_community
from moderation.models import Community, Rule, Status
from moderation.policy.backtest import Tried, hits_by_automation, recent_facts
from moderation.policy.facts import Facts
from moderation.policy.file import PolicyFile, put_in_force, read_policy, write_policy
from moderation.policy.gather import policy_of
from moderation.policy.outcome import Automations, Policy, outcome
from moderation.record.admin_log import log_export

_MEGABYTES = 10


class Command(FlagdeskCommand):
    help = (
        "Print a community's thresholds, rules and automations as TOML, or load or try such a file."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=["export", "import", "try"])
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE")
        parser.add_argument("--community", required=True, metavar="SLUG")

    def handle(self, verb: str, file: Path | None, **options: Any) -> None:
        community = find_community(options["community"])
        if (verb == "export") == bool(file):
            raise CommandError("import and try take a FILE; export prints one.")
        if not file:
            log_export(community, None, "the policy")
            self.stdout.write(write_policy(community), ending="")
            return
        read = read_policy(read_text(file, _MEGABYTES), community)
        if verb == "try":
            for line in _tried(community, read):
                self.stdout.write(line)
            return
        put_in_force(community, read)
        standing = community.rules.filter(retired=False)
        try:
            for rule in standing if read.rules else ():
                learn(rule)
        except BertUnavailable as error:
            self.progress(f"No rule was learned, as BERT cannot be had; import it again. {error}")
        automations = community.automations.filter(retired=False).count()
        self.stdout.write(f"In force: {standing.count()} rule(s), {automations} automation(s).")


def _tried(community: Community, file: PolicyFile) -> Iterator[str]:
    """Say what the file would have done to the newest comments. Nothing is stored."""
    now, changed = policy_of(community), copy(community)
    vars(changed).update(file.thresholds or {})
    rules = (
        now.rules
        if file.rules is None
        else {one["key"]: Rule(community=community, **one) for one in file.rules}
    )
    automations = now.automations if file.automations is None else Automations(file.automations)
    policy = Policy(changed, rules, automations)

    facts = recent_facts(community, Automations([*automations.all, *now.automations.all]))
    before = _counts(now, list(facts.values()))
    if facts and file.rules:
        heads = {key: fit(rule, examples_of(rule)) for key, rule in rules.items()}
        found = chances(community, heads, [own.text for own in facts.values()])
        for own, broken in zip(facts.values(), found, strict=True):
            own.result = replace(own.result, rules=broken)
    after = _counts(policy, list(facts.values()))
    yield f"On the newest {len(facts):,} comments; nothing was changed."
    for name in ("to review", "held", "removed"):
        yield f"{name.capitalize()}: {after[name]:,} (the policy in force: {before[name]:,})"
    for name, hits in hits_by_automation(policy, facts).items():
        yield f"Automation “{name}”: {_said(hits)}"
    for key, rule in rules.items():
        over = [one for one, own in facts.items() if own.result.rules.get(key, 0) >= rule.threshold]
        yield f"Rule {key}: {_said(Tried(over))}"


def _counts(policy: Policy, facts: list[Facts]) -> Counter[str]:
    outcomes = (outcome(own, policy) for own in facts)
    return Counter(
        "to review" if one.status == Status.VISIBLE else one.status.value
        for one in outcomes
        if one.cause
    )


def _said(hits: Tried) -> str:
    decided = f"moderators removed {hits.removed:,} and kept {hits.kept:,}"
    return f"{len(hits.comments):,} matched; {decided}"
