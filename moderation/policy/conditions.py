"""What an automation's `when` may hold: how each is said, checked and matched."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from django import forms

from moderation.models import Author
from moderation.policy import fields
from moderation.policy.facts import Facts
from moderation.policy.periods import count_and_length, in_words, length

_LISTED = 5


class Found(NamedTuple):
    """The policy's words and patterns that a text holds, and its hosts, all looked for at once."""

    words: set[str]
    patterns: set[str]
    # Each with whether it is surely a link.
    hosts: Mapping[str, bool]

    @property
    def links(self) -> list[str]:
        return [host for host, is_sure in self.hosts.items() if is_sure]


@dataclass(frozen=True)
class Condition:
    # Follows "When a comment …", and comes before the value.
    says: str
    field: Callable[..., forms.Field]
    # Given the value; a list comes as a set. It may return the entries that matched.
    holds: Callable[[Any, Facts, Found], bool | list[str]]
    spelled: Callable[[Any], str] = str
    # What an author is told, where the value is none of their business.
    told: str = ""


def _domains_of(host: str) -> list[str]:
    parts = host.split(".")
    return [".".join(parts[start:]) for start in range(len(parts))]


def _is_below(value: Any, limit: Any) -> bool:
    return value is not None and value < limit


def _reaches(rate: str, ages: Sequence[timedelta]) -> bool:
    count, within = count_and_length(rate)
    return len(ages) >= count and sum(age <= within for age in ages) >= count


def _all_reach(least: Mapping[str, float], chances: Mapping[str, float]) -> bool:
    return all(chances.get(name, 0) >= chance for name, chance in least.items())


def _listed(entries: Collection[str]) -> str:
    shown = ", ".join(f"“{entry}”" for entry in list(entries)[:_LISTED])
    return shown + (f" and {len(entries) - _LISTED:,} more" if len(entries) > _LISTED else "")


def _rate(things: str) -> Callable[[str], str]:
    return lambda rate: f"{rate.split()[0]} {things} in {in_words(rate.split()[-1])}"


def _chances(least: Mapping[str, float]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} from {chance:g}" for name, chance in least.items())


def _either(says: str, yes: str, no: str, of: Callable[[Facts, Found], bool | None]) -> Condition:
    return Condition(
        says,
        lambda **options: fields.Either(yes, no, **options),
        lambda value, facts, found: of(facts, found) is value,
        lambda value: yes if value else no,
    )


# In the order in which they are said, and tried.
CONDITIONS = {
    "channel": Condition(
        "is in the channel",
        fields.Channels,
        lambda names, facts, _: [
            name
            for name in names
            if name.casefold() == (facts.channel or "").lstrip("#").casefold()
        ],
        _listed,
    ),
    "words": Condition(
        "has the words", fields.Words, lambda words, _, found: sorted(found.words & words), _listed
    ),
    "pattern": Condition(
        "matches the pattern",
        fields.Pattern,
        lambda pattern, _, found: pattern in found.patterns,
        told="matches a pattern",
    ),
    "has_link": _either("has", "a link", "no link", lambda _, found: bool(found.links)),
    "domains": Condition(
        "links to",
        fields.Domains,
        lambda listed, _, found: sorted(
            {domain for host in found.hosts for domain in _domains_of(host) if domain in listed}
        ),
        _listed,
    ),
    "domains_other_than": Condition(
        "links to a site other than",
        fields.Domains,
        lambda allowed, _, found: any(allowed.isdisjoint(_domains_of(one)) for one in found.links),
        _listed,
        told="links to a site that is not allowed",
    ),
    "has_attachment": _either(
        "comes with",
        "an attachment",
        "no attachment",
        lambda facts, _: None if facts.attachments is None else facts.attachments > 0,
    ),
    "language": Condition(
        "is in the language",
        fields.Languages,
        lambda codes, facts, _: [code for code in codes if code == facts.result.language],
        fields.language_names,
    ),
    "mentions_at_least": Condition(
        "mentions at least",
        fields.Count,
        lambda count, facts, _: facts.mentions >= count,
        "{} people".format,
    ),
    "reports_at_least": Condition(
        "is reported by at least",
        fields.Count,
        lambda count, facts, _: facts.reports >= count,
        "{} people".format,
    ),
    "reported_for": Condition(
        "is reported for",
        fields.Reasons,
        lambda slugs, facts, _: sorted(slugs & facts.reasons),
        _listed,
    ),
    "score_at_least": Condition(
        "scores at least", fields.Chance, lambda least, facts, _: facts.result.score >= least
    ),
    "category_at_least": Condition(
        "reads as",
        fields.CategoryChances,
        lambda least, facts, _: _all_reach(least, facts.result.categories),
        _chances,
    ),
    "rule_at_least": Condition(
        "seems to break the rule",
        fields.RuleChances,
        lambda least, facts, _: _all_reach(least, facts.result.rules),
        _chances,
    ),
    "account_age_below": Condition(
        "is by an account younger than",
        fields.Period,
        lambda period, facts, _: _is_below(facts.account_age, length(period)),
        in_words,
    ),
    "posts_below": Condition(
        "is by someone with fewer posts than",
        fields.Count,
        lambda count, facts, _: _is_below(facts.posts, count),
    ),
    "trusted": _either(
        "is by someone who is",
        "trusted",
        "not trusted",
        lambda facts, _: None if facts.mark is None else facts.mark == Author.Mark.TRUSTED,
    ),
    "comments_at_least": Condition(
        "is by someone who wrote at least",
        lambda **options: fields.Rate("comments", **options),
        lambda rate, facts, _: _reaches(rate, facts.comments),
        _rate("comments"),
    ),
    "strikes_at_least": Condition(
        "is by someone with at least",
        lambda **options: fields.Rate("strikes", **options),
        lambda rate, facts, _: _reaches(rate, facts.strikes),
        _rate("strikes"),
    ),
}
# These are the model's guesses.
OF_THE_MODEL = {"score_at_least", "category_at_least", "rule_at_least"}
OF_THE_WORDS = {"words", "pattern", "has_link", "domains", "domains_other_than", *OF_THE_MODEL}
# These are looked at again when a report comes in.
OF_REPORTS = {"reports_at_least", "reported_for"}


def sentence(when: Mapping[str, Any], *, for_the_author: bool = False) -> str:
    """Say the conditions, to follow "a comment"."""
    parts: Iterable[str] = (
        (for_the_author and one.told) or f"{one.says} {one.spelled(when[name])}"
        for name, one in CONDITIONS.items()
        if name in when
    )
    return " and ".join(parts)
