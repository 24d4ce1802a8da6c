"""An author's profile, from their last comments, and their neighbourhood."""

import calendar
import math
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Count, F
from django.utils import timezone

from annotate.desk.surroundings import with_text
from ml.authors.habits import Habits, habits
from ml.authors.record import DAY
from moderation.models import Author, Comment, Revision, Status
from moderation.models.origin import MAY_PROFILE
from moderation.policy.strikes import strikes

RECORD = 200
_NEIGHBOURS = 10
_RADIUS = 78
STRIKE_DAYS = 90


@dataclass(frozen=True)
class Neighbour:
    author: Author
    ties: int
    x: int
    y: int


@dataclass(frozen=True)
class Profile:
    author: Author

    @cached_property
    def comments(self) -> list[Comment]:
        theirs = with_text().filter(
            author=self.author, is_account=False, current__state=Revision.State.STORED
        )
        return list(theirs.order_by("-created_at", "-pk")[:RECORD])

    @property
    def strikes(self) -> list[datetime]:
        """When each of their recent strikes was given, oldest first."""
        return strikes([self.author.pk], timezone.now() - timedelta(STRIKE_DAYS))[self.author.pk]

    @cached_property
    def profiled(self) -> list[Comment]:
        return [comment for comment in self.comments if comment.revision.origin in MAY_PROFILE]

    @cached_property
    def habits(self) -> Habits:
        return habits([comment.revision.text for comment in self.profiled])

    @property
    def comments_a_day(self) -> float:
        days = (timezone.now() - self.profiled[-1].created_at).total_seconds() / DAY
        return len(self.profiled) / max(days, 1)

    @property
    def share_flagged(self) -> float | None:
        threshold = self.author.community.review_threshold
        flags = [comment.score.value >= threshold for comment in self.profiled if comment.score]
        return sum(flags) / len(flags) if flags else None

    @property
    def share_removed(self) -> float:
        return sum(c.status == Status.REMOVED for c in self.profiled) / len(self.profiled)

    @property
    def received(self) -> dict[str, int]:
        """Votes and reposts, where the platform tells them."""
        told = {
            name: [n for c in self.profiled if (n := getattr(c, name)) is not None]
            for name in ("votes", "reposts")
        }
        return {name: sum(counts) for name, counts in told.items() if counts}

    @property
    def by_hour(self) -> list[tuple[str, int]]:
        counts = Counter(timezone.localtime(comment.created_at).hour for comment in self.profiled)
        return [(f"{hour}:00", counts[hour]) for hour in range(24)]

    @property
    def by_weekday(self) -> list[tuple[str, int]]:
        counts = Counter(timezone.localtime(c.created_at).weekday() for c in self.profiled)
        return [(name, counts[day]) for day, name in enumerate(calendar.day_abbr)]

    @cached_property
    def neighbours(self) -> list[Neighbour]:
        """Those with the most ties either way, placed on a circle."""
        counts: Counter[int] = Counter()
        for ties, other in [(self.author.ties_out, "target"), (self.author.ties_in, "source")]:
            counts.update(
                dict(ties.exclude(source=F("target")).values_list(other).annotate(Count("pk")))
            )
        closest = dict(counts.most_common(_NEIGHBOURS))
        authors = Author.objects.select_related("standing").in_bulk(closest)
        return [
            Neighbour(
                authors[id],
                ties,
                round(1.3 * _RADIUS * math.sin(angle)),
                round(-_RADIUS * math.cos(angle)),
            )
            for place, (id, ties) in enumerate(closest.items())
            for angle in [math.tau * place / len(closest)]
        ]
