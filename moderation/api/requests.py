"""What the API accepts. `ingest` checks a file's rows with the same serializer."""

import json
import math
import re
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import Any

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers

from moderation.actions.facts import Details
from moderation.actions.receive import Incoming
from moderation.models import Verdict
from moderation.models.case import NOTE_LENGTH
from moderation.models.comment import ID_LENGTH, TEXT_LENGTH
from moderation.text import storable

BATCH = 1000
# How much text one request may have scored while it waits.
WAITING_CHARACTERS = 2_000_000
_URL_BYTES = 2000
_METADATA_LENGTH = 10_000
_METADATA_DEPTH = 10
_MENTIONS = 100
_CATEGORIES = 20
_LARGEST = 2**31 - 1
DETAILS = ("mentions", "quote", "repost", "votes", "reposts", "client")
_OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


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


def _count(least: int = 0) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=_LARGEST, **_OPTIONAL)


def _optional_text(length: int) -> Text:
    return Text(length, allow_blank=True, **_OPTIONAL)


class AuthorSerializer(serializers.Serializer):
    id = Text(ID_LENGTH)
    name = _optional_text(200)
    bio = _optional_text(5000)
    location = _optional_text(200)
    created = Time(**_OPTIONAL)
    verified = serializers.BooleanField(**_OPTIONAL)
    default_avatar = serializers.BooleanField(**_OPTIONAL)
    posts = _count()
    followers = _count()
    following = _count()
    categories = serializers.DictField(child=Text(100), help_text="Your own, by name.", **_OPTIONAL)

    def validate_created(self, when: datetime | None) -> str | None:
        return when.isoformat() if when else None

    def validate_categories(self, given: dict[str, str] | None) -> dict[str, str] | None:
        if given and (len(given) > _CATEGORIES or max(map(len, given)) > 100):
            raise serializers.ValidationError(
                f"At most {_CATEGORIES}, with names of 100 characters."
            )
        return given and {storable(name): value for name, value in given.items()}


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


class IdOrSchema(OpenApiSerializerFieldExtension):
    target_class = IdOr

    def map_serializer_field(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        whole = auto_schema.resolve_serializer(self.target.whole, direction).ref
        return {"oneOf": [{"type": "string"}, whole]}


class IncomingCommentSerializer(serializers.Serializer):
    id = Text(ID_LENGTH)
    text = Text(TEXT_LENGTH)
    author = IdOr(AuthorSerializer, **_OPTIONAL)
    thread = Text(ID_LENGTH, allow_blank=True, **_OPTIONAL)
    parent = Text(ID_LENGTH, allow_blank=True, **_OPTIONAL)  # type: ignore[assignment]
    url = Text(_URL_BYTES, allow_blank=True, **_OPTIONAL)
    created_at = Time(**_OPTIONAL)
    edited_at = Time(**_OPTIONAL)
    metadata = Metadata(**_OPTIONAL)
    mentions = serializers.ListField(child=Text(ID_LENGTH), max_length=_MENTIONS, **_OPTIONAL)
    quote = _optional_text(ID_LENGTH)
    repost = _optional_text(ID_LENGTH)
    votes = _count(-_LARGEST)
    reposts = _count()
    client = _optional_text(100)

    def validate_url(self, url: str | None) -> str | None:
        if url and not re.match(r"https?://\S", url, re.IGNORECASE):
            raise serializers.ValidationError("Must begin with http:// or https://.")
        # An index holds links, and PostgreSQL limits its entries in bytes.
        if url and len(url.encode()) > _URL_BYTES:
            raise serializers.ValidationError(f"At most {_URL_BYTES:,} bytes.")
        return url

    def validate(self, attrs: dict[str, Any]) -> Incoming:
        details = {name: value for name in DETAILS if (value := attrs.pop(name, None)) is not None}
        if isinstance(author := attrs.get("author"), dict):
            attrs["author"] = author.pop("id")
            details["profile"] = {
                name: value for name, value in author.items() if value is not None
            }
        return Incoming(**attrs, details=Details(**details) if details else None)


ONE_OR_MANY_COMMENTS = PolymorphicProxySerializer(
    "Comments",
    [IncomingCommentSerializer, IncomingCommentSerializer(many=True)],
    resource_type_field_name=None,
    many=False,
)


class NewReportSerializer(serializers.Serializer):
    comment = IdOr(IncomingCommentSerializer)
    reporter = Text(ID_LENGTH)
    reason = Text(50)
    note = Text(NOTE_LENGTH, allow_blank=True, **_OPTIONAL)
    email = serializers.EmailField(max_length=254, allow_blank=True, **_OPTIONAL)


class TextsSerializer(serializers.Serializer):
    texts = serializers.ListField(child=Text(TEXT_LENGTH, allow_blank=True), max_length=BATCH)

    def validate_texts(self, texts: list[str]) -> list[str]:
        check_waiting_size(texts)
        return texts


class WaitSerializer(serializers.Serializer):
    wait = serializers.BooleanField(default=False, help_text="Score before answering.")


class CursorSerializer(serializers.Serializer):
    after = serializers.IntegerField(default=0, min_value=0, max_value=2**63 - 1)
    sanctions = serializers.BooleanField(default=False, help_text="List those on authors too.")


class NextCaseSerializer(serializers.Serializer):
    community = serializers.SlugField()


class NewDecisionSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(Verdict.choices)
    version = serializers.IntegerField()
    rule = serializers.IntegerField(help_text="The rule's number.", **_OPTIONAL)
    message = Text(NOTE_LENGTH, allow_blank=True, default="", help_text="For whoever appealed.")


def validated(serializer: serializers.BaseSerializer) -> Any:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def check_waiting_size(texts: Iterable[str]) -> None:
    if sum(map(len, texts)) > WAITING_CHARACTERS:
        raise serializers.ValidationError(
            f"At most {WAITING_CHARACTERS:,} characters can be scored while you wait."
        )
