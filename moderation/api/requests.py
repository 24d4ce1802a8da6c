"""What each call accepts."""

from collections.abc import Iterable
from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer
from rest_framework import serializers

from moderation.authors.forms import MOST_DAYS, REASON_LENGTH
from moderation.intake.fields import OPTIONAL, IdOr, Text, optional_text
from moderation.intake.serializers import AuthorSerializer, IncomingCommentSerializer
from moderation.models import Sanction, Verdict
from moderation.models.case import NOTE_LENGTH
from moderation.models.comment import ID_LENGTH, TEXT_LENGTH

BATCH = 1000
# How much text one request may have scored while it waits.
WAITING_CHARACTERS = 2_000_000

ONE_OR_MANY_COMMENTS = PolymorphicProxySerializer(
    "Comments",
    [IncomingCommentSerializer, IncomingCommentSerializer(many=True)],
    resource_type_field_name=None,
    many=False,
)


class NewReportSerializer(serializers.Serializer):
    comment = IdOr(IncomingCommentSerializer, **OPTIONAL)
    author = IdOr(AuthorSerializer, help_text="In place of comment: an account.", **OPTIONAL)
    reporter = Text(ID_LENGTH)
    reason = Text(50)
    note = optional_text(NOTE_LENGTH)
    email = serializers.EmailField(max_length=254, allow_blank=True, **OPTIONAL)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (attrs.get("comment") or attrs.get("author")):
            raise serializers.ValidationError({"comment": "Give a comment, or an author."})
        return attrs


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
    accounts = serializers.BooleanField(default=False, help_text="And those on names and bios.")


class CommunitySerializer(serializers.Serializer):
    community = serializers.SlugField()


class CasesSerializer(CommunitySerializer):
    state = serializers.ChoiceField(["open", "closed"], default="open")
    urgent = serializers.BooleanField(required=False)
    team = Text(40, required=False)
    after = serializers.IntegerField(default=0, min_value=0, max_value=2**63 - 1)


class NewSanctionSerializer(CommunitySerializer):
    author = Text(ID_LENGTH)
    kind = serializers.ChoiceField(Sanction.Kind.choices)
    reason = Text(REASON_LENGTH, help_text="The author reads this.")
    days = serializers.IntegerField(min_value=1, max_value=MOST_DAYS, **OPTIONAL)
    clears = serializers.BooleanField(default=False, help_text="Remove their waiting comments too.")


class NewDecisionSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(Verdict.choices)
    version = serializers.IntegerField()
    rule = serializers.IntegerField(help_text="The rule's number.", **OPTIONAL)
    support = serializers.BooleanField(
        default=False, help_text="With keep: send the message of support."
    )
    remove_copies = serializers.BooleanField(
        default=False, help_text="With remove: also remove exact copies from now on."
    )
    message = Text(NOTE_LENGTH, allow_blank=True, default="", help_text="For whoever appealed.")


def validated(serializer: serializers.BaseSerializer) -> Any:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def check_waiting_size(texts: Iterable[str]) -> None:
    if sum(map(len, texts)) > WAITING_CHARACTERS:
        raise serializers.ValidationError(
            f"At most {WAITING_CHARACTERS:,} characters can be scored while you wait."
        )
