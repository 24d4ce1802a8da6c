"""Calls to addresses that admins give, which must not reach the operator's own network."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from django.conf import settings
from requests_hardened import Config, Manager
from requests_hardened.ip_filter import InvalidIPAddress
from urllib3.exceptions import HTTPError

# The error's own words may quote the address, which can be a secret.
_CAUSES = {
    InvalidIPAddress: (
        "The address is private. The operator can allow it with FLAGDESK_PRIVATE_HOSTS."
    ),
    requests.exceptions.SSLError: (
        "Its certificate is not trusted. The operator can name a CA with SSL_CERT_FILE."
    ),
    requests.Timeout: "It did not answer in time.",
}


class NoAnswer(Exception):
    """The message is fit to show to admins."""


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


def session_for(url: str) -> requests.Session:
    """Return a session that follows no redirect, and refuses private addresses not allowed."""
    config = Config(
        ip_filter_enable=not is_allowed(url),
        ip_filter_allow_loopback_ips=False,
        never_redirect=True,
        default_timeout=(5, 15),
        user_agent_override="Flagdesk",
    )
    session: requests.Session = Manager(config).get_session()
    # Or proxy variables and .netrc would apply.
    session.trust_env = False
    session.verify = settings.CA_FILE or True
    return session


def call(
    session: requests.Session, method: str, url: str, *, most_bytes: int, **options: Any
) -> Answer:
    """Return the answer, with the start of its body, or raise NoAnswer."""
    try:
        with session.request(method, url, stream=True, **options) as answer:
            body = answer.raw.read(most_bytes, decode_content=True)
    except (InvalidIPAddress, HTTPError, OSError, ValueError) as error:
        causes = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
        raise NoAnswer(next(causes, "It could not be reached.")) from None
    return Answer(answer.status_code, answer.headers, body)


def _host_and_port(address: str) -> tuple[str | None, int]:
    parts = urlsplit(address)
    return parts.hostname, parts.port or (80 if parts.scheme == "http" else 443)


def is_allowed(url: str) -> bool:
    scheme = urlsplit(url).scheme
    allowed = (_host_and_port(f"{scheme}://{host.strip()}") for host in settings.PRIVATE_HOSTS)
    try:
        return _host_and_port(url) in allowed
    except ValueError:
        return False
