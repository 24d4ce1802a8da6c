"""What an automation's `then` may hold."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from moderation.policy.periods import PERIOD, in_words

REVIEW, HOLD, REMOVE, LEAVE_ALONE = "review", "hold", "remove", "leave_alone"
URGENT, ROUTE, WARN, MUTE = "urgent", "route", "warn", "mute"
SAID = {
    REVIEW: "send it to a moderator",
    HOLD: "hide it until a moderator decides",
    REMOVE: "remove it",
    LEAVE_ALONE: "leave it alone",
    URGENT: "mark it urgent",
    ROUTE: "route any case about it to the team",
    WARN: "warn its author",
    MUTE: "mute its author",
}
# An automation has at most one of each group.
_GROUPS = ({REVIEW, HOLD, REMOVE, LEAVE_ALONE}, {WARN, MUTE}, {URGENT, REMOVE}, {ROUTE})
_ROUTE = re.compile(rf"{ROUTE}(?::| to | |$)(.*)")
_ACTION = re.compile(rf"({'|'.join(SAID)})(?:[: ](?:for |under )?(.+))?")


def parsed(then: Sequence[str]) -> dict[str, str]:
    """Return each action with what follows its colon: a rule's key, a team, or a length."""
    return {name: detail for name, _, detail in (action.partition(":") for action in then)}


def checked(given: Any, rule_keys: Collection[str], teams: Collection[str]) -> list[str]:
    """Return the actions as they are stored, or raise ValidationError."""
    each = given if isinstance(given, list) else [given]
    then = [_routed(one, teams) or _checked(one, rule_keys) for one in each]
    names = [action.partition(":")[0] for action in then]
    if not then:
        raise ValidationError("Say what it should do.")
    if any(sum(name in group for name in names) > 1 for group in _GROUPS) or (
        LEAVE_ALONE in names and len(names) > 1
    ):
        raise ValidationError(f"These do not go together: {', '.join(names)}.")
    return then


def sentence(then: Sequence[str], rule_titles: Mapping[str, str]) -> str:
    def said(name: str, detail: str) -> str:
        if name == ROUTE:
            return f"{SAID[name]} {detail}"
        if name == MUTE:
            return f"{SAID[name]} for {in_words(detail)}"
        return f"{SAID[name]} under “{rule_titles.get(detail, detail)}”" if detail else SAID[name]

    return " and ".join(said(*action) for action in parsed(then).items())


def _routed(given: Any, teams: Collection[str]) -> str | None:
    if not (found := _ROUTE.fullmatch(str(given).strip())):
        return None
    if team := {name.casefold(): name for name in teams}.get(found[1].strip().casefold()):
        return f"{ROUTE}:{team}"
    known = ", ".join(teams) or "there are none yet"
    raise ValidationError(f"Name a team, as in route:Safety. The teams: {known}.")


def _checked(given: Any, rule_keys: Collection[str]) -> str:
    spelled = str(given).strip().replace("leave alone", LEAVE_ALONE).removeprefix("mark ")
    if not (found := _ACTION.fullmatch(spelled)) or (found[2] and found[1] not in (REMOVE, MUTE)):
        raise ValidationError(f"“{spelled[:40]}” is no action. Use: {', '.join(SAID)}.")
    name, detail = found.groups("")
    if name == MUTE:
        if not (period := PERIOD.fullmatch(detail)):
            raise ValidationError("Say how long to mute, as in mute:10m, mute:2h or mute:1d.")
        detail = f"{period[1]}{period[2]}"
    elif detail and detail not in rule_keys:
        raise ValidationError(f"There is no rule with the key “{detail[:40]}”.")
    return f"{name}:{detail}" if detail else name
