"""How much is waiting, and why a moderator has been given nothing."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet

from moderation.cases.queue import (
    barred_from,
    meant_for,
    open_cases,
    shown_to,
    skipped_by,
    unclaimed,
    waiting_count,
)
from moderation.models import Community, Member

# An exact count of a large filtered queue would cost more than the rest of the page.
CAP = 100


@dataclass(frozen=True)
class Backlog:
    count: int
    is_capped: bool
    oldest: datetime | None = None


@dataclass(frozen=True)
class OutOfReach:
    """The waiting cases that a moderator cannot be given, by why."""

    claimed: int = 0
    skipped: int = 0
    escalated: int = 0
    routed: int = 0
    avoided: int = 0
    barred: int = 0


def backlog(community: Community, within: Q) -> Backlog:
    cases = open_cases(community).filter(within)
    count = capped_count(cases) if within else waiting_count(community)
    times = cases.order_by("opened_at").values_list("opened_at", flat=True)
    return Backlog(count, bool(within) and count == CAP, times.first() if count else None)


def out_of_reach(member: Member, within: Q) -> OutOfReach:
    cases = open_cases(member.community).filter(within)
    if not cases.exists():
        return OutOfReach()
    free = cases.filter(unclaimed())
    # An escalation is skipped for its sender, but "skipped" would be the wrong word for it.
    mine = free.filter(meant_for(member))
    return OutOfReach(
        claimed=capped_count(cases.exclude(unclaimed())),
        skipped=capped_count(mine.filter(skipped_by(member))),
        escalated=0 if member.is_admin else capped_count(free.filter(escalated=True)),
        routed=capped_count(free.exclude(shown_to(member))) if shown_to(member) else 0,
        barred=capped_count(mine.filter(barred_from(member))),
        avoided=capped_count(mine.exclude(barred_from(member)).filter(~skipped_by(member)))
        if member.avoided_categories
        else 0,
    )


def capped_count(rows: QuerySet) -> int:
    return rows.values("pk")[:CAP].count()
