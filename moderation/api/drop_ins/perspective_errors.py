"""Errors in Google's shape, and in the words that Perspective's clients match on."""

from typing import Any

from rest_framework.exceptions import APIException, AuthenticationFailed, NotAuthenticated
from rest_framework.response import Response

from moderation.api.errors import answer_error

_DETAIL = "type.googleapis.com/google.commentanalyzer.v1alpha1.Error"
_STATUSES = {403: "PERMISSION_DENIED", 429: "RESOURCE_EXHAUSTED"}


class Invalid(APIException):
    status_code = 400

    def __init__(self, message: str, type: str = "INVALID_REQUEST", **more: object) -> None:
        super().__init__(message)
        self.details = [{"@type": _DETAIL, "errorType": type, **more}]


def answer_as_google(error: Exception, context: dict[str, Any]) -> Response | None:
    if not (response := answer_error(error, context)):
        return None
    message, details = response.data["detail"], getattr(error, "details", [])
    if isinstance(error, AuthenticationFailed):
        response.status_code, message = 400, "API key not valid. Please pass a valid API key."
    elif isinstance(error, NotAuthenticated):
        response.status_code = 403
    elif response.status_code == 429:
        message = f"Quota exceeded for quota metric 'Requests'. {message}"
        reason = {"reason": "RATE_LIMIT_EXCEEDED"}
        details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", **reason}]
    status = _STATUSES.get(response.status_code, "INVALID_ARGUMENT")
    about = {"code": response.status_code, "message": message, "status": status, "details": details}
    response.data = {"error": about}
    return response
