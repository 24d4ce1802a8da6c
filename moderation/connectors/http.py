"""Calls from a connector to its platform."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import requests
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from moderation.connectors.base import PlatformConnector
from moderation.delivery.connector import Connector, Failure, SlowDown, Unreachable
from moderation.models import Event
from moderation.web.outbound import Answer, NoAnswer, call, session_for

_LONGEST_WAIT = 3600
_MOST_BYTES = 20 * 2**20


class Rejected(Failure):
    def __init__(self, status: int, body: Any = None) -> None:
        super().__init__(f"It answered {status}.")
        self.status = status
        self.body: dict[str, Any] = body if isinstance(body, dict) else {}


class HttpConnector(Connector):
    @cached_property
    def _session(self) -> requests.Session:
        return session_for(self.connection.address)

    def request(
        self, method: str, url: str, most_bytes: int = _MOST_BYTES, **options: Any
    ) -> Answer:
        """Return the answer, whatever its status, or raise Unreachable."""
        try:
            return call(self._session, method, url, most_bytes=most_bytes, **options)
        except NoAnswer as error:
            raise Unreachable(str(error)) from None


class JsonConnector(HttpConnector, PlatformConnector):
    """A connector that polls a platform's JSON API."""

    def request_json(self, method: str, path: str, **options: Any) -> Any:
        """Return the body of a 2xx answer from the connection's address, or raise."""
        answer = self.request(method, self.connection.address.rstrip("/") + path, **options)
        try:
            body = json.loads(answer.body.strip() or "{}")
        except RecursionError, ValueError:
            body = None
        if answer.status == 429:
            raise SlowDown(retry_after(answer) or 5)
        # 501 is an answer about this one request.
        if answer.status >= 500 and answer.status != 501:
            raise Unreachable(f"It answered {answer.status}.", retry_after(answer))
        if 300 <= answer.status < 400:
            raise Unreachable("It redirects to another address. Give that one.")
        if body is None and answer.status not in (401, 403):
            raise Unreachable("The answer is not the platform's. Check the address.")
        if answer.status >= 400:
            raise Rejected(answer.status, body)
        return body

    def carry_out(self, event: Event) -> str | None:
        with _in_the_expected_form():
            return super().carry_out(event)

    def poll(self) -> None:
        with _in_the_expected_form():
            self.read()

    def read(self) -> None:
        raise NotImplementedError


def retry_after(answer: Answer) -> float:
    try:
        return min(Retry().parse_retry_after(answer.headers.get("Retry-After", "0")), _LONGEST_WAIT)
    except InvalidHeader:
        return 0


@contextmanager
def _in_the_expected_form() -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Failure("Its answer is not in the form that this platform gives.") from error
