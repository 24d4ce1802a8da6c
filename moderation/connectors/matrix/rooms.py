"""Join the chosen rooms, and find what the bot can do in each."""

import math

from moderation.connectors.http import Rejected
from moderation.connectors.matrix.client import Client
from moderation.connectors.reading import Json

POWER_LEVELS = "m.room.power_levels"


def look_at(server: Client, given: str, joined: list[str]) -> Json:
    """Return the room's `id` and `name`, any `trouble`, and any `limit` that is no emergency."""
    try:
        alias = given.startswith("#") and server.call("GET", "directory/room/{}", given)
        id = alias["room_id"] if alias else given
        if id not in joined:
            server.call("POST", "join/{}", given, body={})
        levels = server.state(id, POWER_LEVELS)
    except Rejected:
        trouble = "The bot cannot join it. Check its name, and invite the bot."
        return {"given": given, "id": None, "name": given, "trouble": trouble}
    own, events = _own_level(server, id, levels), levels.get("events", {})
    trouble = limit = ""
    if server.state(id, "m.room.encryption"):
        trouble = "It is encrypted, so the bot cannot read it."
    elif server.state(id, "m.room.tombstone"):
        trouble = "It has been replaced by a new room. Give that one."
    elif own < (needed := max(levels.get("redact", 50), events.get("m.room.redaction", 0))):
        trouble = f"The bot needs power level {needed} to remove messages."
    if own < (needed := levels.get("ban", 50)):
        limit = f"To ban, the bot needs power level {needed}."
    elif own < events.get(POWER_LEVELS, levels.get("state_default", 50)):
        limit = "To mute, the bot needs the right to change permissions."
    name = str(server.state(id, "m.room.name").get("name") or given)[:255]
    return {"given": given, "id": id, "name": name, "trouble": trouble, "limit": limit}


def level_of(user: str, levels: Json) -> int:
    return int(levels.get("users", {}).get(user, levels.get("users_default", 0)))


def _own_level(server: Client, room: str, levels: Json) -> float:
    # From room version 12 on, its creator outranks everyone and is not listed.
    creation = server.state(room, "m.room.create", format="event")
    is_above_all = creation.get("sender") == server.me and server.me not in levels.get("users", {})
    return math.inf if is_above_all else level_of(server.me, levels)
