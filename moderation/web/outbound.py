"""Calls to addresses that admins give, which must not reach the operator's own network."""

from urllib.parse import urlsplit

import requests
from django.conf import settings
from requests_hardened import Config, Manager


def session_for(url: str) -> requests.Session:
    """Return a session that follows no redirect, and refuses private addresses not allowed."""
    config = Config(
        ip_filter_enable=urlsplit(url).netloc not in settings.PRIVATE_HOSTS,
        ip_filter_allow_loopback_ips=False,
        never_redirect=True,
        default_timeout=(5, 15),
        user_agent_override="Flagdesk",
    )
    session: requests.Session = Manager(config).get_session()
    # Or proxy variables and .netrc would apply.
    session.trust_env = False
    return session
