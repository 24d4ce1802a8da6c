"""Calls to a WordPress site's REST API."""

from typing import Any

from moderation.connectors.http import JsonConnector, Rejected
from moderation.connectors.reading import Json
from moderation.delivery.connector import Forbidden

APPROVED, ON_HOLD, SPAM, TRASH = "approved", "hold", "spam", "trash"
PAGE = 100


class Client(JsonConnector):
    prefix = "wordpress/"

    def call(self, method: str, route: str, body: Json | None = None, **query: object) -> Any:
        # This form of address works whatever the site's permalinks are.
        asked = {"rest_route": f"/wp/v2/{route}", "context": "edit", **query}
        who = (self.connection.username.encode(), self.connection.secret.encode())
        try:
            return self.request_json(method, "/", params=asked, json=body, auth=who)
        except Rejected as error:
            if error.status not in (401, 403):
                raise
            raise Forbidden(
                "WordPress refused. Check the user name and application password, that the user "
                "is an Editor, and that the site uses HTTPS."
            ) from None

    def comments(self, **query: Any) -> list[Json]:
        # "all" would leave out spam and the trash.
        return list(
            self.call("GET", "comments", status="any", orderby="id", per_page=PAGE, **query)
        )

    def comment(self, id: object) -> Json | None:
        """Return None if it is gone for good."""
        try:
            return dict(self.call("GET", f"comments/{id}"))
        except Rejected as error:
            if error.body.get("code") == "rest_comment_invalid_id":
                return None
            raise
