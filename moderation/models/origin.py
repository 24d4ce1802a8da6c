"""Where a revision came from, and what may therefore be done with it."""

from typing import NamedTuple

from django.db import models


class Origin(models.TextChoices):
    API = "api"
    FILE = "file"
    REPORT = "report"
    DISCORD = "discord"
    # An author's name and bio.
    ACCOUNT = "account"
    # Past comments, which the platform has already dealt with.
    HISTORY = "history"
    # Sent only to be labelled. The platform may not have it at all.
    UPLOAD = "upload"
    # Pasted into the public report form.
    UNVERIFIED = "unverified"


class _Capabilities(NamedTuple):
    # It is traffic on the platform, which the policy acts on.
    live: bool
    # It may replace a stored comment's text. The other origins only quote one.
    may_edit: bool
    may_train: bool
    may_profile: bool


_CAPABILITIES = {
    Origin.API: _Capabilities(live=True, may_edit=True, may_train=True, may_profile=True),
    Origin.FILE: _Capabilities(live=True, may_edit=True, may_train=True, may_profile=True),
    Origin.REPORT: _Capabilities(live=True, may_edit=False, may_train=True, may_profile=True),
    # Discord's terms forbid training on its messages, and profiling its users.
    Origin.DISCORD: _Capabilities(live=True, may_edit=True, may_train=False, may_profile=False),
    Origin.ACCOUNT: _Capabilities(live=True, may_edit=True, may_train=False, may_profile=False),
    Origin.HISTORY: _Capabilities(live=False, may_edit=False, may_train=True, may_profile=True),
    Origin.UPLOAD: _Capabilities(live=False, may_edit=False, may_train=True, may_profile=False),
    Origin.UNVERIFIED: _Capabilities(
        live=False, may_edit=False, may_train=False, may_profile=False
    ),
}

# An origin that is missing from the table fails here, on import.
LIVE = [origin for origin in Origin if _CAPABILITIES[origin].live]
MAY_EDIT = [origin for origin in Origin if _CAPABILITIES[origin].may_edit]
MAY_TRAIN = [origin for origin in Origin if _CAPABILITIES[origin].may_train]
MAY_PROFILE = [origin for origin in Origin if _CAPABILITIES[origin].may_profile]
