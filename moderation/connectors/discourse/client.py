"""Calls to a Discourse forum's API."""

import json
from collections.abc import Callable
from typing import Any

from moderation.connectors.http import Rejected
from moderation.delivery.connector import Forbidden, Unreachable
from moderation.models import Connection

Json = dict[str, Any]

PREFIX = "discourse/"
_MOST_BYTES = 20 * 2**20


class Forum:
    def __init__(self, connection: Connection, request: Callable[..., bytes]) -> None:
        self.connection, self._request = connection, request

    def call(self, method: str, path: str, **parameters: object) -> Json:
        try:
            body = self._request(
                method,
                self.connection.address.rstrip("/") + path,
                most_bytes=_MOST_BYTES,
                headers={
                    "Api-Key": self.connection.secret,
                    "Api-Username": self.connection.username,
                    "Accept": "application/json",
                },
                **{"params" if method == "GET" else "data": parameters},
            )
        except Rejected as error:
            if error.status == 403:
                raise Forbidden(
                    "The forum refused. Check the key, and that its user is staff."
                ) from None
            raise
        try:
            return dict(json.loads(body.strip() or "{}"))
        except RecursionError, TypeError, ValueError:
            raise Unreachable("The answer is not from Discourse. Check the address.") from None

    def flagged_posts(self, status: str, offset: int) -> Json:
        # Without the priority, flags below the forum's own threshold are left out.
        filters = {"type": "ReviewableFlaggedPost", "priority": "low"}
        return self.call("GET", "/review.json", status=status, offset=offset, **filters)
