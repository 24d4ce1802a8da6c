"""One shape for every error: a sentence, and for bad input each field's own."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from moderation.intake.problems import problems, sentence
from moderation.record.errors import Conflict, Refused


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Conflict):
        return Response({"detail": str(error), "cause": error.cause, "by": error.by}, 409)
    if isinstance(error, RequestDataTooBig):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        return Response({"detail": f"The request is over {limit} MB. Send it in parts."}, 413)
    if isinstance(error, Refused):
        error = ValidationError({error.field or api_settings.NON_FIELD_ERRORS_KEY: [str(error)]})
    if isinstance(error, ParseError):
        error = ValidationError(str(error.detail))
    if isinstance(error, ValidationError):
        errors = list(problems(error.detail))
        return Response({"detail": sentence(errors[0]), "errors": errors}, 400)
    return exception_handler(error, context)
