"""Carry out decisions in Matrix rooms."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any
from urllib.parse import quote

from moderation.connectors.base import NOT_OURS
from moderation.connectors.http import Rejected
from moderation.connectors.matrix.client import Client
from moderation.connectors.matrix.messages import is_redacted
from moderation.connectors.matrix.reader import Reader
from moderation.connectors.matrix.rooms import POWER_LEVELS, level_of
from moderation.connectors.reading import deleted
from moderation.delivery.connector import Failure, Forbidden, Skipped
from moderation.models import Author, Comment, Sanction

_MUTED = -1
_PICTURE_BYTES = 5 * 2**20


class Matrix(Client):
    # A redaction cannot be taken back, so a moderator gets time to undo.
    grace = timedelta(seconds=15)
    poll_every = timedelta(seconds=3)

    def read(self) -> None:
        Reader(self).read()

    def remove(self, id: str, comment: Comment) -> None:
        room, event = _room_and_event(id)
        try:
            # The edits first: they stay readable, and are not listed once the message is gone.
            for target in [*self._edits(room, event), event]:
                if not is_redacted(self.event(room, target)):
                    self.call("PUT", "rooms/{}/redact/{}/{}", room, target, _key(target), body={})
        except Rejected as error:
            if error.status == 403:
                raise Forbidden("The bot may not remove messages in that room.") from None
            raise

    def show(self, id: str, comment: Comment) -> None:
        if is_redacted(self.event(*_room_and_event(id))):
            deleted(self.connection.community, [comment.external_id])
            raise Skipped("It had been redacted already, and Matrix cannot bring that back.")

    def write_to(self, author: Author, text: str, key: str) -> None:
        user = self.own_id(author)
        try:
            room = self.recall(author).get("room", "")
            membership = room and self.state(room, "m.room.member", user).get("membership")
            if membership not in ("invite", "join"):
                private = {"is_direct": True, "preset": "private_chat", "invite": [user]}
                room = self.call("POST", "createRoom", body=private)["room_id"]
                self.remember(author, room=room)
            message = {"msgtype": "m.text", "body": text, "m.mentions": {}}
            self.call("PUT", "rooms/{}/send/m.room.message/{}", room, _key(key), body=message)
        except Rejected:
            raise Skipped("The bot may not write to them.") from None

    def impose(self, sanction: Sanction) -> None:
        act = self._mute if sanction.kind == Sanction.Kind.MUTE else self._ban
        rooms = self.connection.progress.get("rooms", [])
        if not (ids := [room["id"] for room in rooms if room["id"]]):
            raise Failure("The bot is in no room.")
        self._in_each(ids, sanction, act)

    def lift(self, sanction: Sanction) -> None:
        if not (rooms := list(self.recall(sanction))):
            raise Skipped(NOT_OURS)
        act = self._unmute if sanction.kind == Sanction.Kind.MUTE else self._unban
        self._in_each(rooms, sanction, act)

    def picture(self, url: str) -> bytes | None:
        """Fetch an attachment, which only a signed-in client may."""
        server, _, id = url.removeprefix("mxc://").partition("/")
        path = "/".join(quote(part, safe="") for part in (server, id))
        address = f"{self.connection.address.rstrip('/')}/_matrix/client/v1/media/thumbnail/{path}"
        size = {"width": 800, "height": 600, "method": "scale"}
        answer = self.request("GET", address, _PICTURE_BYTES, params=size, headers=self.token)
        return answer.body if answer.status == 200 else None

    def _edits(self, room: str, event: str) -> Iterator[str]:
        page: dict[str, Any] = {"from": None}
        while True:
            try:
                path = "rooms/{}/relations/{}/m.replace"
                found = self.call("GET", path, room, event, under="_matrix/client/v1", **page)
            except Rejected as error:
                if error.status == 404:
                    return
                raise
            # Someone else's is a message of its own.
            sender = self.event(room, event).get("sender")
            yield from (one["event_id"] for one in found["chunk"] if one["sender"] == sender)
            if not (following := found.get("next_batch")):
                return
            page = {"from": following}

    def _in_each(
        self, rooms: list[str], sanction: Sanction, act: Callable[[str, str, Sanction], None]
    ) -> None:
        refused = 0
        for room in rooms:
            try:
                act(room, self.own_id(sanction.author), sanction)
            except Rejected as error:
                if error.status not in (400, 403):
                    raise
                refused += 1
        if refused:
            raise Forbidden(
                f"The bot lacks the power for that in {refused} of {len(rooms)} room(s), "
                "or they outrank it."
            )

    def _mute(self, room: str, user: str, sanction: Sanction) -> None:
        levels = self.state(room, POWER_LEVELS)
        if level_of(user, levels) > _MUTED:
            users = levels.get("users", {})
            self.remember(sanction, **self.recall(sanction) | {room: users.get(user)})
            self._set_levels(room, levels | {"users": users | {user: _MUTED}})

    def _unmute(self, room: str, user: str, sanction: Sanction) -> None:
        levels, before = self.state(room, POWER_LEVELS), self.recall(sanction)[room]
        if (users := levels.get("users", {})).pop(user, None) == _MUTED:
            theirs = {} if before is None else {user: before}
            self._set_levels(room, levels | {"users": users | theirs})

    def _set_levels(self, room: str, levels: dict[str, object]) -> None:
        self.call("PUT", "rooms/{}/state/{}/", room, POWER_LEVELS, body=levels)

    def _ban(self, room: str, user: str, sanction: Sanction) -> None:
        if self.state(room, "m.room.member", user).get("membership") != "ban":
            self.remember(sanction, **self.recall(sanction) | {room: None})
            self.call("POST", "rooms/{}/ban", room, body={"user_id": user})

    def _unban(self, room: str, user: str, sanction: Sanction) -> None:
        event = self.state(room, "m.room.member", user, format="event")
        if event.get("sender") == self.me and event["content"]["membership"] == "ban":
            self.call("POST", "rooms/{}/unban", room, body={"user_id": user})


def _room_and_event(id: str) -> tuple[str, str]:
    room, _, event = id.partition("/$")
    return room, f"${event}"


def _key(text: str) -> str:
    """Return a transaction id, with which the server takes a repeat for the same request."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]
