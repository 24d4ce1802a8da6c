"""Describe a call for the OpenAPI schema."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import OpenApiResponse, extend_schema

from moderation.api.answers import BadInputAnswer, ErrorAnswer
from moderation.intake.fields import IdOr

_ERRORS = {400: BadInputAnswer} | dict.fromkeys((401, 403, 404, 413, 415, 429), ErrorAnswer)


def documented[Method: Callable[..., Any]](
    name: str, answers: dict[int, Any], **more: Any
) -> Callable[[Method], Method]:
    """Describe a call. `answers` gives the type of each status's body, or None."""
    responses = {
        status: OpenApiResponse(resolve_type_hint(shape) if shape else None)
        for status, shape in (answers | _ERRORS).items()
    }
    return extend_schema(operation_id=name, responses=responses, **more)


class IdOrSchema(OpenApiSerializerFieldExtension):
    target_class = IdOr

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        whole = auto_schema.resolve_serializer(self.target.whole, direction).ref
        return {"oneOf": [{"type": "string"}, whole]}
