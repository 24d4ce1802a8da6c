from dataclasses import asdict

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from moderation.scoring.health import health


def healthz(request: HttpRequest) -> JsonResponse:
    """200 when the site can score, even if only with the tiered model."""
    try:
        state = health()
    except DatabaseError:
        return JsonResponse({"database": False, "scoring": False, "bert": None}, status=503)
    return JsonResponse({"database": True, **asdict(state)}, status=200 if state.scoring else 503)
