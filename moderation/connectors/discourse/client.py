"""Calls to a Discourse forum's API."""

from typing import Any

from django.utils import timezone

from moderation.connectors.http import JsonConnector, Rejected
from moderation.connectors.reading import Json
from moderation.delivery.connector import Forbidden, Skipped

# What a topic's first post says while it is held or removed.
PLACEHOLDER = "*The moderators have hidden this post.*"
_SECONDS_TO_KEEP_A_CATEGORY = 600


class Client(JsonConnector):
    prefix = "discourse/"

    def call(self, method: str, path: str, **parameters: object) -> Any:
        """Raise Skipped if the forum says that there is no such thing."""
        headers = {
            "Api-Key": self.connection.secret,
            "Api-Username": self.connection.username,
            "Accept": "application/json",
        }
        sent = {"params" if method == "GET" else "data": parameters}
        try:
            return self.request_json(method, path, headers=headers, **sent)
        except Rejected as error:
            if error.status == 403:
                raise Forbidden(
                    "The forum refused. Check the key, and that its user is staff."
                ) from None
            if error.body.get("error_type") == "not_found":
                raise Skipped("The forum no longer has that post or user.") from None
            raise

    def is_us(self, user: Json | None) -> bool:
        return bool(user and user["username"].casefold() == self.connection.username.casefold())

    def flagged_posts(self, status: str, offset: int, **more: object) -> Json:
        # Without the priority, flags below the forum's own threshold are left out.
        filters = {"type": "ReviewableFlaggedPost", "priority": "low", **more}
        return dict(self.call("GET", "/review.json", status=status, offset=offset, **filters))

    def public_category(self, id: int | None) -> str | None:
        """Return its name; or None if only some may read it, or for a private message."""
        if not id:
            return None
        known, now = (
            self.connection.progress.setdefault("categories", {}),
            timezone.now().timestamp(),
        )
        if known.get(str(id), (0,))[0] < now - _SECONDS_TO_KEEP_A_CATEGORY:
            try:
                category = self.call("GET", f"/c/{id}/show.json")["category"]
            except Skipped:
                category = {"read_restricted": True}
            known[str(id)] = (now, None if category["read_restricted"] else category["name"])
        name: str | None = known[str(id)][1]
        return name
