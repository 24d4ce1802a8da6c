"""Secrets that let a platform or a person in. Only their hashes are stored."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.db import models
from django.utils import timezone

from moderation.models.community import Community, User

# How long a rotated secret goes on working.
OVERLAP = timedelta(days=1)


def digest(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).hexdigest()


class Credential(models.Model):
    PREFIX: ClassVar[str]

    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **fields: Any) -> str:
        """Store a new credential and return its secret, which cannot be read again."""
        secret = cls.PREFIX + secrets.token_hex(24)
        cls(digest=digest(secret), ending=secret[-4:], **fields).save()
        return secret


class ApiKey(Credential):
    PREFIX = "fdk_"

    community = models.ForeignKey(Community, models.CASCADE, related_name="keys")
    name = models.CharField(max_length=80)
    scoring_only = models.BooleanField("can only score text", default=False)
    suggests = models.BooleanField(
        "but may also suggest labels, as Coral does with its feedback", default=False
    )
    # Set when it is rotated.
    expires_at = models.DateTimeField(null=True)


class PersonalToken(Credential):
    PREFIX = "fdp_"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)


class SignInLink(Credential):
    PREFIX = "fds_"
    LIFE = timedelta(days=3)

    user = models.ForeignKey(User, models.CASCADE, related_name="sign_in_links")
    # None when the operator made it with a command.
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")

    @property
    def expires_at(self) -> datetime:
        return self.created_at + self.LIFE
