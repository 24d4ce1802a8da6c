"""A connector that speaks HTTP."""

from functools import cached_property
from typing import Any

import requests
from requests_hardened.ip_filter import InvalidIPAddress
from urllib3 import Retry
from urllib3.exceptions import HTTPError, InvalidHeader

from moderation.delivery.connector import Connector, Failure, Unreachable
from moderation.web.outbound import session_for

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
            with self._session.request(method, url, stream=True, **options) as answer:
                body: bytes = answer.raw.read(most_bytes, decode_content=True)
        except InvalidIPAddress:
            raise Unreachable(
                "The address is private. The operator can allow it with FLAGDESK_PRIVATE_HOSTS."
            ) from None
        except (HTTPError, OSError, ValueError) as error:
            raise Unreachable(f"It could not be reached ({type(error).__name__}).") from None
        if answer.status_code == 429 or answer.status_code >= 500:
            raise Unreachable(f"It answered {answer.status_code}.", _retry_after(answer))
        if answer.status_code >= 300:
            raise Rejected(answer.status_code)
        return body


def _retry_after(answer: requests.Response) -> float:
    try:
        return min(Retry().parse_retry_after(answer.headers.get("Retry-After", "0")), _LONGEST_WAIT)
    except InvalidHeader:
        return 0
