"""A comment as a platform sends it. Files and connectors are checked with this too."""

import re
from datetime import datetime
from typing import Any

from rest_framework import serializers

from moderation.intake.fields import OPTIONAL, IdOr, Metadata, Text, Time, optional_text
from moderation.intake.incoming import Details, Incoming
from moderation.models.comment import ID_LENGTH, TEXT_LENGTH
from moderation.record.text import storable

_URL_BYTES = 2000
_MENTIONS = 100
_CATEGORIES = 20
_ATTACHMENTS = 20
_LARGEST = 2**31 - 1
_DETAILS = ("mentions", "quote", "repost", "votes", "reposts", "client", "attachments")


def _count(least: int = 0) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=_LARGEST, **OPTIONAL)


class AuthorSerializer(serializers.Serializer):
    id = Text(ID_LENGTH)
    name = optional_text(200)
    bio = optional_text(5000)
    location = optional_text(200)
    created = Time(**OPTIONAL)
    verified = serializers.BooleanField(**OPTIONAL)
    default_avatar = serializers.BooleanField(**OPTIONAL)
    posts = _count()
    followers = _count()
    following = _count()
    categories = serializers.DictField(child=Text(100), help_text="Your own, by name.", **OPTIONAL)

    def validate_created(self, when: datetime | None) -> str | None:
        return when.isoformat() if when else None

    def validate_categories(self, given: dict[str, str] | None) -> dict[str, str] | None:
        if given and (len(given) > _CATEGORIES or max(map(len, given)) > 100):
            raise serializers.ValidationError(
                f"At most {_CATEGORIES}, with names of 100 characters."
            )
        return given and {storable(name): value for name, value in given.items()}


def id_and_profile(author: str | dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Split a validated author, who came as an id or as an object."""
    given = author if isinstance(author, dict) else {"id": author}
    told = {name: value for name, value in given.items() if value is not None}
    return told.pop("id"), told


class AttachmentSerializer(serializers.Serializer):
    url = Text(_URL_BYTES)
    type = optional_text(100)
    name = optional_text(255)


class _Batch(serializers.ListSerializer):
    def to_internal_value(self, data: Any) -> Any:
        """Leave out the fields that no comment has, as looking for them takes most of the time."""
        if isinstance(data, list) and isinstance(self.child, serializers.Serializer):
            sent = {"id"}.union(*(one for one in data if isinstance(one, dict)))
            for name in self.child.fields.keys() - sent:
                del self.child.fields[name]
        return super().to_internal_value(data)


class IncomingCommentSerializer(serializers.Serializer):
    id = Text(ID_LENGTH)
    text = Text(
        TEXT_LENGTH, allow_blank=True, help_text="Needed unless it has attachments.", **OPTIONAL
    )
    author = IdOr(AuthorSerializer, **OPTIONAL)
    channel = optional_text(ID_LENGTH)
    thread = optional_text(ID_LENGTH)
    parent = optional_text(ID_LENGTH)  # type: ignore[assignment]
    url = optional_text(_URL_BYTES)
    created_at = Time(**OPTIONAL)
    edited_at = Time(**OPTIONAL)
    metadata = Metadata(**OPTIONAL)
    mentions = serializers.ListField(child=Text(ID_LENGTH), max_length=_MENTIONS, **OPTIONAL)
    quote = optional_text(ID_LENGTH)
    repost = optional_text(ID_LENGTH)
    votes = _count(-_LARGEST)
    reposts = _count()
    client = optional_text(100)
    attachments = serializers.ListField(
        child=AttachmentSerializer(), max_length=_ATTACHMENTS, **OPTIONAL
    )

    class Meta:
        list_serializer_class = _Batch

    def validate_url(self, url: str | None) -> str | None:
        if url and not re.match(r"https?://\S", url, re.IGNORECASE):
            raise serializers.ValidationError("Must begin with http:// or https://.")
        # An index holds links, and PostgreSQL limits its entries in bytes.
        if url and len(url.encode()) > _URL_BYTES:
            raise serializers.ValidationError(f"At most {_URL_BYTES:,} bytes.")
        return url

    def validate(self, attrs: dict[str, Any]) -> Incoming:
        attrs["text"] = attrs.get("text") or ""
        if not (attrs["text"] or attrs.get("attachments")):
            raise serializers.ValidationError({"text": "Give a text, or attachments."})
        details = {name: value for name in _DETAILS if (value := attrs.pop(name, None)) is not None}
        if isinstance(attrs.get("author"), dict):
            attrs["author"], details["profile"] = id_and_profile(attrs["author"])
        return Incoming(**attrs, details=Details(**details) if details else None)
