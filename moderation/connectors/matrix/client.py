"""Calls to a Matrix homeserver."""

from typing import Any
from urllib.parse import quote

from moderation.connectors.http import JsonConnector, Rejected
from moderation.connectors.reading import Json
from moderation.delivery.connector import Unreachable
from moderation.record.text import storable


class Client(JsonConnector):
    prefix = "matrix/"

    @property
    def me(self) -> str:
        if "me" not in self.connection.progress:
            self.connection.progress["me"] = self.call("GET", "account/whoami")["user_id"]
        return str(self.connection.progress["me"])

    @property
    def token(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.connection.secret}"}

    def call(
        self,
        method: str,
        path: str,
        *parts: str,
        body: Json | None = None,
        under: str = "_matrix/client/v3",
        **query: object,
    ) -> Any:
        """`parts` fill the path's braces, and are escaped."""
        path = f"/{under}/{path.format(*(quote(part, safe='') for part in parts))}"
        try:
            return self.request_json(method, path, params=query, json=body, headers=self.token)
        except Rejected as error:
            if error.status == 401:
                raise Unreachable("The homeserver refused the bot's access token.") from None
            raise

    def state(self, room: str, kind: str, key: str = "", **query: Any) -> Json:
        """Return one piece of the room's state, which is empty if it was never set."""
        try:
            return dict(self.call("GET", "rooms/{}/state/{}/{}", room, kind, key, **query))
        except Rejected as error:
            if error.body.get("errcode") != "M_NOT_FOUND":
                raise
            return {}

    def event(self, room: str, id: str) -> Json:
        """Return the event; or nothing, if there is none that the bot may see under that id."""
        try:
            return dict(self.call("GET", "rooms/{}/event/{}", room, storable(id)[:255]))
        except Rejected:
            return {}
