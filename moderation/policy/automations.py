"""Save and delete automations, and count how each has done."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, F, Q
from django.utils import timezone

from moderation.models import Automation, Community, Hit, Verdict
from moderation.policy import actions, conditions
from moderation.policy.rules import rules_named
from moderation.record.admin_log import Actor, Area, log, values_of
from moderation.record.change import changing
from moderation.record.errors import Refused
from moderation.record.locks import writing

MOST_AUTOMATIONS = 500
DAYS = 30
# To start from, by the name in their link.
READY_MADE = {
    "links": Automation(
        name="Links from new accounts",
        when={"has_link": True, "account_age_below": "1d"},
        then=[actions.HOLD],
    ),
    "floods": Automation(
        name="Floods", when={"comments_at_least": "8 in 1m"}, then=[actions.HOLD, "mute:10m"]
    ),
    "strikes": Automation(
        name="Three strikes", when={"strikes_at_least": "3 in 30d"}, then=["mute:1d"]
    ),
    "channel": Automation(
        name="A strict channel",
        when={"channel": ["kids"], "score_at_least": 0.2},
        then=[actions.HOLD],
    ),
    "words": Automation(name="Watched words", when={"words": []}, then=[actions.REVIEW]),
}


@dataclass(frozen=True)
class Listed:
    automation: Automation
    sentence: str
    hits: int = 0
    # Of the hits that a person decided, those that went against it.
    decided: int = 0
    overruled: int = 0


def save_automation(
    community: Community, new: Automation, old: Automation | None, *, by: Actor
) -> None:
    """Store the automation, in place of `old` if that is given."""
    with changing(community) as change:
        standing = community.automations.filter(retired=False)
        if old and not standing.filter(pk=old.pk).update(retired=True):
            raise Refused("This automation was changed or deleted while the page was open.")
        if standing.filter(name=new.name).exists():
            raise Refused("Another automation has this name already.", "name")
        if standing.count() >= MOST_AUTOMATIONS:
            raise Refused(f"A community can have {MOST_AUTOMATIONS} automations.")
        keys = set(community.rules.filter(retired=False).values_list("key", flat=True))
        if not rules_named(new) <= keys:
            raise Refused("A rule that it names has been deleted.")
        team = actions.parsed(new.then).get(actions.ROUTE)
        if team and not community.teams.filter(name=team, retired=False).exists():
            raise Refused("The team that it names has been deleted.")
        new.community, new.created_at = community, change.now
        new.save()
        action = f"{'Changed' if old else 'Added'} the automation “{new.name}”"
        log(community, by, Area.POLICY, action, _values(old) if old else None, _values(new))


def retire_automation(community: Community, automation_id: int, *, by: Actor) -> bool:
    """Return False if it had been changed or deleted already."""
    with writing(community.pk):
        standing = community.automations.filter(pk=automation_id, retired=False)
        if old := standing.first():
            standing.update(retired=True)
            log(community, by, Area.POLICY, f"Deleted the automation “{old.name}”", _values(old))
        return old is not None


def sentence(automation: Automation, rule_titles: Mapping[str, str]) -> str:
    then = actions.sentence(automation.then, rule_titles)
    return f"When a comment {conditions.sentence(automation.when)}, {then}."


def listed(community: Community) -> list[Listed]:
    """Return the automations, each with its hits of the last days under that name."""
    decision = "revision__comment__decision"
    by_a_person = Q(**{f"{decision}__by__isnull": False}, revision=F("revision__comment__current"))
    hits = Hit.objects.filter(
        automation__community=community, created_at__gt=timezone.now() - timedelta(days=DAYS)
    )
    counts = {
        name: counted
        for name, *counted in hits.values_list("automation__name").annotate(
            hits=Count("pk"),
            decided=Count("pk", filter=by_a_person),
            kept=Count("pk", filter=by_a_person & Q(**{f"{decision}__verdict": Verdict.KEEP})),
        )
    }
    titles = dict(community.rules.filter(retired=False).values_list("key", "title"))
    found = []
    for one in community.automations.filter(retired=False):
        count, decided, kept = counts.get(one.name, (0, 0, 0))
        overruled = decided - kept if actions.LEAVE_ALONE in one.then else kept
        found.append(Listed(one, sentence(one, titles), count, decided, overruled))
    return found


def _values(automation: Automation) -> dict[str, object]:
    return values_of(automation, "name", "when", "then", "is_trial")
