"""The steps that set a community up, each ticked by what the database holds."""

from typing import NamedTuple

from annotate.training.schedule import FIRST_LABELS
from moderation.models import Community


class Checklist(NamedTuple):
    is_connected: bool
    has_rules: bool
    has_colleagues: bool
    decided: int
    to_decide: int = FIRST_LABELS

    @property
    def has_decided(self) -> bool:
        return self.decided >= self.to_decide

    @property
    def is_done(self) -> bool:
        return self.is_connected and self.has_rules and self.has_colleagues and self.has_decided


def checklist(community: Community) -> Checklist:
    by_people = community.decisions.standing().filter(by__isnull=False, lead=None, with_wave=False)
    return Checklist(
        is_connected=community.comments.exists() or community.connections.exists(),
        has_rules=community.rules.filter(retired=False).exists(),
        has_colleagues=community.members.count() > 1,
        decided=by_people[:FIRST_LABELS].count(),
    )
