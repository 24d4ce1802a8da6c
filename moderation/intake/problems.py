"""Validation errors as a flat list, and as sentences."""

from collections.abc import Iterator
from typing import Any

from rest_framework.settings import api_settings


def problems(detail: Any, field: str = "", index: int | None = None) -> Iterator[dict[str, Any]]:
    """Flatten DRF's nested errors."""
    if not isinstance(detail, dict):
        for message in detail if isinstance(detail, list) else [detail]:
            yield {"index": index, "field": field or None, "message": str(message)}
        return
    for key, inner in detail.items():
        if isinstance(key, int):
            yield from problems(inner, field, key)
        elif key == api_settings.NON_FIELD_ERRORS_KEY:
            yield from problems(inner, field, index)
        else:
            yield from problems(inner, f"{field}.{key}".lstrip("."), index)


def sentence(problem: dict[str, Any]) -> str:
    item = None if problem["index"] is None else f"item {problem['index']}"
    return ": ".join(filter(None, [item, problem["field"], problem["message"]]))
