"""What the policy does with a comment, and why: one pure function of the facts and the policy."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from ml.scores import Result
from ml.text.contacts import hosts
from ml.text.patterns import Patterns
from ml.text.phrases import Phrases
from moderation.models import Author, Automation, Case, Community, Rule, Status
from moderation.policy import actions
from moderation.policy.conditions import CONDITIONS, OF_THE_MODEL, OF_THE_WORDS, Found, sentence
from moderation.policy.facts import Facts
from moderation.policy.periods import count_and_length

TRUSTED_THRESHOLD = 0.9
# Enough for the batches that are read before the write lock is taken, and matched under it.
_REMEMBERED = 400
_OF_AN_ACCOUNT = (Case.Cause.MODEL, Case.Cause.AUTOMATION)


class Match(NamedTuple):
    automation: Automation
    on: str

    @property
    def then(self) -> dict[str, str]:
        return {} if self.automation.is_trial else actions.parsed(self.automation.then)


class Automations:
    """Automations, made ready to be matched against many comments."""

    def __init__(self, automations: Iterable[Automation]) -> None:
        self.all = list(automations)
        self._tests = [
            [
                (name, condition.holds, frozenset(value) if isinstance(value, list) else value)
                for name, condition in CONDITIONS.items()
                if (value := one.when.get(name)) is not None
            ]
            for one in self.all
        ]
        self._words = Phrases({word for one in self.all for word in one.when.get("words", ())})
        self._patterns = Patterns({one.when["pattern"] for one in self.using("pattern")})
        self._reads_links = bool(self.using("has_link", "domains", "domains_other_than"))
        # By hash, so that no text outlives its erasure here.
        self.found_in = cached(LRUCache(_REMEMBERED), key=hash, lock=Lock())(self._found_in)

    def _found_in(self, text: str) -> Found:
        links = hosts(text) if self._reads_links else {}
        return Found(self._words.found_in(text), self._patterns.found_in(text), links)

    def using(self, *conditions: str) -> list[Automation]:
        return [one for one in self.all if not one.when.keys().isdisjoint(conditions)]

    def looks_back(self, condition: str) -> timedelta | None:
        """Return the longest period that any of them counts comments or strikes in."""
        periods = (count_and_length(one.when[condition])[1] for one in self.using(condition))
        return max(periods, default=None)

    def matches(self, facts: Facts) -> list[Match]:
        found = self.found_in(facts.text)
        matches = []
        for automation, tests in zip(self.all, self._tests, strict=True):
            on = {}
            for name, holds, value in tests:
                if not (matched := holds(value, facts, found)):
                    break
                on[name] = value if matched is True else matched
            else:
                matches.append(Match(automation, sentence(on, for_the_author=True)))
        return matches


@dataclass(frozen=True)
class Policy:
    # For its thresholds.
    community: Community
    rules: Mapping[str, Rule]
    automations: Automations

    @cached_property
    def acting_rules(self) -> list[Rule]:
        return [rule for rule in self.rules.values() if rule.opens_cases]


@dataclass(frozen=True)
class Outcome:
    status: Status = Status.VISIBLE
    # Why it needs a person, if it does. For a removal: why, if the cap should stop that.
    cause: Case.Cause | None = None
    is_urgent: bool = False
    # The name of the team that gets any case about it.
    team: str | None = None
    # Every automation that matched, trials too; and of those, the one that removes it.
    matches: Sequence[Match] = field(default_factory=list)
    remover: Match | None = None
    # Those that warn or mute its author.
    sanctions: Sequence[Match] = field(default_factory=list)
    is_left_alone: bool = False


def outcome(
    facts: Facts, policy: Policy, applies: Callable[[Automation], bool] = lambda _: True
) -> Outcome:
    """Say what should happen to a comment. `applies` can leave some automations out."""
    result, community = facts.result, policy.community
    matched = policy.automations.matches(facts)
    matches = [match for match in matched if applies(match.automation)]
    team = next((match.then[actions.ROUTE] for match in _doing(matches, actions.ROUTE)), None)
    # Nobody is hidden, sanctioned or left alone while they may be asking for help.
    if facts.is_at_risk:
        return Outcome(cause=Case.Cause.SELF_HARM, team=team)
    if exempting := _doing(matched, actions.LEAVE_ALONE):
        return Outcome(matches=exempting, is_left_alone=True, team=team)
    if facts.is_account:
        matches = [one for one in matches if not OF_THE_WORDS.isdisjoint(one.automation.when)]

    def reaches(chance: float, threshold: float | None) -> bool:
        return threshold is not None and chance >= for_author(facts.mark, threshold)

    # Context may open a case. Only what was written may hold or remove.
    written = min(result.score, result.stages.get("text", 1))
    # Neither the n-gram stage alone nor a guess at another language may do more than hold.
    is_sure = result.checked and not result.provisional
    sure = [one for one in matches if is_sure or OF_THE_MODEL.isdisjoint(one.automation.when)]
    remover = next(iter(_doing(sure, actions.REMOVE)), None)
    by_score = reaches(written, community.removes_from)
    is_removed = bool(remover or facts.copies_are_removed or (by_score and is_sure))
    is_held = by_score or reaches(written, community.hold_threshold)
    hiding = _doing(matches, actions.HOLD, actions.REMOVE)
    causes = {
        Case.Cause.MODEL: is_held or reaches(result.score, community.review_threshold),
        Case.Cause.AUTOMATION: hiding or _doing(matches, actions.REVIEW, actions.URGENT),
        Case.Cause.RULE: result.checked
        and any(
            reaches(result.rules.get(one.key, 0), one.threshold) for one in policy.acting_rules
        ),
        Case.Cause.COPY: facts.is_copy,
        Case.Cause.WATCHED: facts.mark == Author.Mark.WATCHED,
        Case.Cause.LANGUAGE: community.reviews_unchecked and not result.checked,
    }
    found = Outcome(
        cause=next((cause for cause, holds in causes.items() if holds), None),
        is_urgent=bool(_doing(matches, actions.URGENT)),
        team=team,
        matches=matches,
    )
    # Only a person acts on a name or a bio.
    if facts.is_account:
        return replace(found, cause=found.cause if found.cause in _OF_AN_ACCOUNT else None)
    hidden = Status.HELD if is_held or hiding else Status.VISIBLE
    return replace(
        found,
        status=Status.REMOVED if is_removed else hidden,
        remover=remover,
        sanctions=_doing(sure, actions.WARN, actions.MUTE),
    )


def for_author(mark: str | None, threshold: float) -> float:
    """Return the threshold as it applies to an author: higher, if they are trusted."""
    return max(threshold, TRUSTED_THRESHOLD) if mark == Author.Mark.TRUSTED else threshold


def _doing(matches: Sequence[Match], *names: str) -> list[Match]:
    return [match for match in matches if not match.then.keys().isdisjoint(names)]


def opens_a_case(text: str, result: Result, policy: Policy) -> bool:
    """Whether the text alone would, with nothing known of its author or its place."""
    return outcome(Facts(text, result), policy).cause not in (None, Case.Cause.LANGUAGE)
