"""The admin's overview."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from annotate.analytics.daily import DAYS, recent_figures
from annotate.analytics.team import targets, work_of_each
from annotate.desk.backlog import backlog
from annotate.display.wording import duration
from ml.training.dataset import TEXTS_FOR_A_LANGUAGE
from moderation.models import Member
from moderation.web.access import figures_page, page

_BAR_PITCH = 10
_HEIGHT = 100


@dataclass(frozen=True)
class Bar:
    day: date
    reading: str
    x: int
    height: int

    @property
    def y(self) -> int:
        return _HEIGHT - self.height


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    headline: str
    top: str
    bars: list[Bar]


@figures_page
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    days, whole = recent_figures(member.community, DAYS)

    def chart(title: str, caption: str, figure: str, say: Callable[[float], str]) -> Chart:
        values = [getattr(day, figure) for day in days]
        top = 1 if figure.startswith("share") else max(filter(None, values), default=1)
        bars = [
            Bar(day.day, say(value), i * _BAR_PITCH, max(1, round(_HEIGHT * value / top)))
            for i, (day, value) in enumerate(zip(days, values, strict=True))
            if value is not None
        ]
        headline = getattr(whole, figure)
        return Chart(title, caption, "–" if headline is None else say(headline), say(top), bars)

    count, share = "{:,}".format, "{:.0%}".format
    charts = [
        chart("Arrivals", "comments written", "arrivals", count),
        chart("Backlog", "cases waiting now", "backlog", count),
        chart("Time to decision", "median wait of a case", "median_wait", duration),
        chart("Share removed", "of moderators' decisions", "share_removed", share),
        chart("Model flags confirmed", "removed by a moderator", "share_confirmed", share),
    ]
    return page(
        request,
        member,
        "analytics/overview.html",
        charts=charts,
        days=days,
        backlog=backlog(member.community, Q()),
        share_unchecked=whole.share_unchecked,
        unchecked=whole.unchecked.most_common(3),
        texts_for_a_language=TEXTS_FOR_A_LANGUAGE,
        by_policy=whole.by_policy,
        by_people=whole.by_moderators,
        targets=targets(member.community, whole),
        moderators=work_of_each(member.community, DAYS),
    )
