"""Fields that let nothing through which a database would refuse."""

import json
import math
from datetime import datetime
from functools import cached_property
from typing import Any

from rest_framework import serializers

from moderation.models.comment import ID_LENGTH
from moderation.record.text import storable

_METADATA_LENGTH = 10_000
_METADATA_DEPTH = 10
OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class Text(serializers.CharField):
    """Kept as sent. Bytes that no database takes are replaced: refusing would let them by."""

    def __init__(self, max_length: int, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, trim_whitespace=False, **kwargs)
        # Leaves the length alone to check; DRF's own search for surrogates is slow.
        self.validators = self.validators[:1]

    def to_internal_value(self, data: Any) -> str:
        return storable(super().to_internal_value(data))


class Metadata(serializers.DictField):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            self.fail("not_a_dict", input_type=type(data).__name__)
        cleaned = self._storable(data, depth=1)
        if len(json.dumps(cleaned, ensure_ascii=False)) > _METADATA_LENGTH:
            raise serializers.ValidationError(f"At most {_METADATA_LENGTH:,} characters as JSON.")
        return cleaned

    def _storable(self, value: Any, depth: int) -> Any:
        if isinstance(value, dict | list) and depth > _METADATA_DEPTH:
            raise serializers.ValidationError(f"At most {_METADATA_DEPTH} levels deep.")
        if isinstance(value, float) and not math.isfinite(value):
            raise serializers.ValidationError("Numbers must be finite.")
        if isinstance(value, dict):
            return {storable(key): self._storable(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [self._storable(item, depth + 1) for item in value]
        return storable(value) if isinstance(value, str) else value


class Time(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        when = super().to_internal_value(value)
        # Near the ends of the calendar, adding a minute or a time zone overflows.
        if not 1970 <= when.year <= 9000:
            raise serializers.ValidationError("The year must be from 1970 to 9000.")
        return when


def optional_text(length: int) -> Text:
    return Text(length, allow_blank=True, **OPTIONAL)


class IdOr(serializers.Field):
    """A platform's id, or the whole object."""

    def __init__(self, whole: type[serializers.Serializer], **options: Any) -> None:
        super().__init__(**options)
        self.whole = whole

    def to_internal_value(self, data: Any) -> Any:
        return self._parsers[isinstance(data, dict)].run_validation(data)

    @cached_property
    def _parsers(self) -> tuple[serializers.Field, serializers.Field]:
        return Text(ID_LENGTH, allow_blank=not self.required), self.whole()
