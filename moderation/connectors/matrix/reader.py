"""Read what happened in the rooms since the last time: messages, edits, names and reports."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime

from django.utils import timezone

from moderation.connectors.http import Rejected
from moderation.connectors.matrix.client import Client
from moderation.connectors.matrix.messages import attachments_of, is_redacted, part, text_of
from moderation.connectors.matrix.rooms import look_at
from moderation.connectors.reading import Json, deleted, incoming, person, read_pages, report
from moderation.delivery.connector import Unreachable
from moderation.intake.receive import receive, receive_account
from moderation.models import Comment, Status
from moderation.record.text import storable

_PAGE = 50
_PAGES = 10
_SECONDS_BETWEEN_LOOKS = 60
_MESSAGES = ("m.room.message", "m.sticker")
_EVENTS = {
    "types": [*_MESSAGES, "m.reaction", "m.room.member", "m.room.redaction"],
    "lazy_load_members": True,
    "include_redundant_members": True,
}
_REPORT = re.compile(r"!report\b[\s:]*(.*)", re.DOTALL | re.IGNORECASE)
_FLAG = "🚩"


class Reader:
    def __init__(self, server: Client) -> None:
        self.server, self.connection = server, server.connection
        self.community, self.progress = self.connection.community, self.connection.progress
        # Each room's members' names there.
        self._names: dict[tuple[str, str], str] = {}

    def read(self) -> None:
        for read_page in (self._rooms, self._sync, self._gap, self._reports):
            read_pages(self.connection, read_page, _PAGES)

    @property
    def _joined(self) -> dict[str, str]:
        return {room["id"]: room["name"] for room in self.progress["rooms"] if room["id"]}

    def _rooms(self) -> bool:
        given, now = self.connection.options["rooms"].split(), timezone.now().timestamp()
        is_due = self.progress.get("looked_at", 0) < now - _SECONDS_BETWEEN_LOOKS
        # An admin's change, or Retry, clears `polled_at`.
        if is_due or not self.connection.polled_at:
            self.progress.pop("me", None)
            joined = self.server.call("GET", "joined_rooms")["joined_rooms"]
            rooms = [look_at(self.server, one, joined) for one in given]
            troubles = (f"{room['given']}: {room['trouble']}" for room in rooms if room["trouble"])
            self.progress |= {"rooms": rooms, "looked_at": now, "trouble": " ".join(troubles)}
            self.progress["reads_reports"] = True
        return False

    def _sync(self) -> bool:
        # First what was missed, so that edits and reports find their messages.
        if self.progress.get("gaps"):
            return False
        nothing, since = {"not_types": ["*"]}, self.progress.get("since")
        wanted = {"rooms": list(self._joined), "timeline": _EVENTS | {"limit": _PAGE}}
        wanted |= {"state": _EVENTS, "ephemeral": nothing, "account_data": nothing}
        chosen = json.dumps({"room": wanted, "presence": nothing, "account_data": nothing})
        news = self.server.call("GET", "sync", since=since, timeout=0, filter=chosen)
        gaps = []
        for room, update in news.get("rooms", {}).get("join", {}).items():
            timeline = update.get("timeline", {})
            if timeline.get("limited") and room in self.progress.get("synced", []):
                gaps.append({"room": room, "from": since, "to": news["next_batch"]})
            else:
                self._take(
                    room, timeline.get("events", []), update.get("state", {}).get("events", [])
                )
        self.progress |= {"since": news["next_batch"], "gaps": gaps, "synced": list(self._joined)}
        return False

    def _gap(self) -> bool:
        """Read the next page of a room that had more news than a sync gives."""
        if not (gaps := self.progress["gaps"]):
            return False
        gap = gaps[0]
        page = {}
        with suppress(Rejected):  # The bot has been put out of the room since.
            stretch = {"from": gap["from"], "to": gap["to"], "dir": "f", "limit": _PAGE}
            path = "rooms/{}/messages"
            page = self.server.call("GET", path, gap["room"], filter=json.dumps(_EVENTS), **stretch)
        self._take(gap["room"], page.get("chunk", []), page.get("state", []))
        if page.get("end", gap["from"]) == gap["from"]:
            gaps.pop(0)
        else:
            gap["from"] = page["end"]
        return bool(gaps)

    def _reports(self) -> bool:
        """Take what members sent with their clients' Report button, which needs a server admin."""
        if not self.progress["reads_reports"]:
            return False
        offset = self.progress.get("reports_from", 0)
        try:
            stretch = {"from": offset, "limit": _PAGE, "under": "_synapse/admin/v1"}
            page = self.server.call("GET", "event_reports", **stretch)
        except Rejected, Unreachable:
            self.progress["reads_reports"] = False
            return False
        newest, seen = page["event_reports"], self.progress.get("reports_seen")
        ids = [one["id"] for one in newest]
        for one in reversed(newest):
            if one["room_id"] in self._joined and (seen is not None and one["id"] > seen):
                self._report(one["room_id"], one["event_id"], one["user_id"], one["reason"] or "")
        if not offset:
            self.progress["reports_newest"] = max([*ids, seen or 0])
        more = "next_token" in page and seen is not None and min(ids, default=seen) > seen
        self.progress["reports_from"] = offset + len(ids) if more else 0
        if not more:
            self.progress["reports_seen"] = self.progress["reports_newest"]
        return more

    def _take(self, room: str, events: list[Json], state: list[Json]) -> None:
        for event in state:
            self._note_the_name(room, event)
        for event in events:
            content, sender = event["content"], event["sender"]
            relation = part(content, "m.relates_to", kind=dict)
            if sender == self.server.me or room not in self._joined:
                continue
            if event["type"] == "m.room.member":
                if name := self._note_the_name(room, event):
                    receive_account(
                        self.community, self._id(sender), {"name": storable(name[:200])}
                    )
            elif event["type"] == "m.room.redaction":
                target = part(content, "redacts") or part(event, "redacts")
                # Anyone can send one, and the server then tells whether it took effect.
                if self._stored(room, target) and is_redacted(self.server.event(room, target)):
                    deleted(self.community, [self._id(room, target)])
            elif event["type"] == "m.reaction":
                if part(relation, "key").startswith(_FLAG):
                    self._report(room, part(relation, "event_id"), sender)
            else:
                self._message(room, event)

    def _message(self, room: str, event: Json) -> None:
        content, relation = event["content"], part(event, "content", "m.relates_to", kind=dict)
        original = self._edited_by(room, event)
        replied_to = part(relation, "m.in_reply_to", "event_id")
        parent = self._stored(room, replied_to)
        text = text_of(content, parent.revision.text if parent else "")
        id, sender = (original or event)["event_id"], event["sender"]
        thread = part(relation, "event_id") if part(relation, "rel_type") == "m.thread" else ""
        sent = incoming(
            {
                "id": self._id(room, id),
                "text": text,
                "attachments": attachments_of(content),
                "author": person(self._id(sender), self._names.get((room, sender))),
                "channel": self._joined[room],
                "thread": self._id(room, thread) if thread else self._id(room),
                "parent": parent and parent.external_id,
                "url": f"https://matrix.to/#/{room}/{id}",
                "created_at": _time(original or event),
                "edited_at": _time(event) if original else None,
            }
        )
        receive(self.community, [sent] if sent else [])
        if replied_to and (asked := _REPORT.match(text)):
            self._report(room, replied_to, sender, asked[1])

    def _edited_by(self, room: str, event: Json) -> Json | None:
        """Return the message that the event edits. What is no valid edit is a message by itself."""
        relation = part(event, "content", "m.relates_to", kind=dict)
        if part(relation, "rel_type") != "m.replace" or not (id := part(relation, "event_id")):
            return None
        original, stored = self.server.event(room, id), self._stored(room, id)
        is_its_own = original.get("sender") == event["sender"] and original["type"] in _MESSAGES
        is_an_edit = part(original, "content", "m.relates_to", "rel_type") == "m.replace"
        is_gone = is_redacted(original) or (stored and stored.status == Status.DELETED)
        return original if is_its_own and not (is_an_edit or is_gone) else None

    def _report(self, room: str, id: str, reporter: str, note: str = "") -> None:
        if id and not self._stored(room, id):
            if (event := self.server.event(room, id)).get("type") not in _MESSAGES:
                return
            if original := self._edited_by(room, event):
                id = original["event_id"]
            self._message(room, event)
        who = person(self._id(reporter), self._names.get((room, reporter)))
        # A note that is just a reason's name, such as "threat", picks that reason.
        report(self.community, self._id(room, id), who, note.strip().casefold(), note)

    def _note_the_name(self, room: str, event: Json) -> str:
        if part(event, "content", "membership") != "join":
            return ""
        self._names[room, event["sender"]] = name = part(event, "content", "displayname")
        return str(name)

    def _stored(self, room: str, id: str) -> Comment | None:
        found = self.community.comments.filter(external_id=self._id(room, id))
        return found.select_related("current").first() if id else None

    def _id(self, *parts: str) -> str:
        return storable(self.server.prefix + "/".join(parts))


def _time(event: Json) -> str | None:
    with suppress(OverflowError, OSError, ValueError):
        return datetime.fromtimestamp(event["origin_server_ts"] / 1000, UTC).isoformat()
    return None
