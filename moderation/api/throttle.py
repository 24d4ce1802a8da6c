"""A limit on each key's requests, against a client that runs away."""

import time
from typing import Any

from django.conf import settings
from django.core.cache import caches
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from moderation.models.credential import Credential

_MINUTE = 60


class PerKey(BaseThrottle):
    """DRF's own keep a list of all recent requests, which is slow at this rate."""

    def allow_request(self, request: Request, view: Any) -> bool:
        assert isinstance(request.auth, Credential)
        cache = caches["this process"]
        counter = f"{request.auth.digest}:{time.time() // _MINUTE}"
        cache.add(counter, 0, 2 * _MINUTE)
        return bool(cache.incr(counter) <= settings.REQUESTS_A_MINUTE)

    def wait(self) -> float:
        return _MINUTE - time.time() % _MINUTE
