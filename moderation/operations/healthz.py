from dataclasses import asdict

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from moderation.scoring.health import health


def healthz(request: HttpRequest) -> JsonResponse:
    """Answer 200 when the site can score, even if only with the n-gram stage."""
    try:
        state = health()
    except DatabaseError:
        return JsonResponse({"database": False, "scoring": False, "bert": None}, status=503)
    return JsonResponse({"database": True, **asdict(state)}, status=200 if state.scoring else 503)
