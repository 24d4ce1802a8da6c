"""Write to the admin log, in the transaction of what was done."""

import json
from collections.abc import Mapping
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from moderation.models import ApiKey, Community, LogEntry, User
from moderation.record.locks import writing

Area = LogEntry.Area
# For what no person asked for.
ITSELF = "Flagdesk"
# Who acted. None is the operator, with a command.
type Actor = User | ApiKey | str | None
type Values = Mapping[str, Any]

_SECRETS = {"alert_webhook", "secret"}


def log(
    community: Community,
    by: Actor,
    area: Area,
    action: str,
    before: Values | None = None,
    after: Values | None = None,
) -> None:
    """Add an entry. Values that are the same before and after are left out."""
    before, after = before or {}, after or {}
    same = {name for name in before.keys() & after.keys() if before[name] == after[name]}
    entry = LogEntry(
        community=community,
        by=by if isinstance(by, User) else None,
        who=_name(by),
        area=area,
        action=action,
        before=_shown(before, same),
        after=_shown(after, same),
    )
    LogEntry.objects.bulk_create([entry])


def log_change(
    community: Community, by: Actor, area: Area, action: str, before: Values, after: Values
) -> None:
    """Add an entry, unless nothing changed."""
    if before != after:
        log(community, by, area, action, before, after)


def log_export(community: Community, by: Actor, what: str) -> None:
    with writing(community.pk):
        log(community, by, Area.EXPORTS, f"Exported {what}")


def values_of(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _name(by: Actor) -> str:
    if isinstance(by, User):
        return by.username
    return f"API key “{by.name}”" if isinstance(by, ApiKey) else by or "A command"


def _shown(values: Values, left_out: set[str]) -> Any:
    shown = {
        name: "(secret)" if value and name in _SECRETS else value
        for name, value in values.items()
        if name not in left_out
    }
    return json.loads(json.dumps(shown, cls=DjangoJSONEncoder))
