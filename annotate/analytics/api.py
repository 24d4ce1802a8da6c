"""The overview's figures, for a program."""

from dataclasses import asdict
from datetime import date
from typing import TypedDict, cast

from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.analytics.daily import DAYS, Figures, recent_figures
from annotate.analytics.team import targets, work_of_each
from moderation.api.access import ModeratorView
from moderation.api.requests import CommunitySerializer, validated
from moderation.api.schema import documented


class FiguresAnswer(TypedDict):
    arrivals: int
    backlog: int
    by_moderators: int
    by_policy: int
    # In seconds.
    median_wait: float | None
    share_removed: float | None
    share_confirmed: float | None
    share_unchecked: float


class DayAnswer(FiguresAnswer):
    day: date


class TargetAnswer(TypedDict):
    minutes: int
    met: int
    missed: int
    overdue: int
    share_met: float | None


class WorkAnswer(TypedDict):
    name: str
    decisions: int
    handling_seconds: float | None
    second_opinions: int
    agreed: int
    agreement: float | None
    reversals: int


class OverviewAnswer(FiguresAnswer):
    days: list[DayAnswer]
    # Under "urgent" and "other".
    targets: dict[str, TargetAnswer]
    moderators: list[WorkAnswer]


class Overview(ModeratorView):
    @documented("get_overview", {200: OverviewAnswer}, parameters=[CommunitySerializer])
    def get(self, request: Request) -> Response:
        """Get the figures of the last 30 days. For admins and read-only members."""
        slug = validated(CommunitySerializer(data=request.query_params))["community"]
        member = self.membership(community__slug=slug)
        if not member.sees_figures:
            raise PermissionDenied("Your role does not include the overview.")
        days, whole = recent_figures(member.community, DAYS)
        return Response(
            OverviewAnswer(
                **_figures(whole),
                days=[DayAnswer(day=one.day, **_figures(one)) for one in days],
                targets={
                    kind: cast(TargetAnswer, asdict(one) | {"share_met": one.share_met})
                    for kind, one in targets(member.community, whole).items()
                },
                moderators=[
                    cast(WorkAnswer, asdict(one) | {"agreement": one.agreement})
                    for one in work_of_each(member.community, DAYS)
                ],
            )
        )


def _figures(figures: Figures) -> FiguresAnswer:
    names = FiguresAnswer.__annotations__
    return cast(FiguresAnswer, {name: getattr(figures, name) for name in names})
