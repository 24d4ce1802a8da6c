"""A connector that speaks HTTP."""

from functools import cached_property
from typing import Any

import requests
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from moderation.delivery.connector import Connector, Failure, Unreachable
from moderation.web.outbound import Answer, NoAnswer, call, session_for

_LONGEST_WAIT = 3600


class Rejected(Failure):
    def __init__(self, status: int) -> None:
        super().__init__(f"It answered {status}.")
        self.status = status


class HttpConnector(Connector):
    @cached_property
    def _session(self) -> requests.Session:
        return session_for(self.connection.address)

    def request(self, method: str, url: str, *, most_bytes: int, **options: Any) -> bytes:
        """Return the start of the body of a 2xx answer, or raise Failure."""
        try:
            answer = call(self._session, method, url, most_bytes=most_bytes, **options)
        except NoAnswer as error:
            raise Unreachable(str(error)) from None
        if answer.status == 429 or answer.status >= 500:
            raise Unreachable(f"It answered {answer.status}.", _retry_after(answer))
        if answer.status >= 300:
            raise Rejected(answer.status)
        return answer.body


def _retry_after(answer: Answer) -> float:
    try:
        return min(Retry().parse_retry_after(answer.headers.get("Retry-After", "0")), _LONGEST_WAIT)
    except InvalidHeader:
        return 0
