"""How often the policy is wrong, from labels whose chance of being drawn is known."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from annotate.analytics.daily import recent_figures
from annotate.labelling.items import standing_items
from annotate.models import LabellingJob
from ml.metrics.audit import Estimate, estimate
from moderation.models import Community

DAYS = 30


@dataclass(frozen=True)
class Accuracy:
    # Of the model's flags, those that moderators removed.
    precision: Estimate | None
    # Of what the policy let through, and of what it removed, those that people would not have.
    missed: Estimate | None
    wrongly_removed: Estimate | None
    let_through: int


def accuracy(community: Community) -> Accuracy:
    counts = recent_figures(community, DAYS)[1].counts
    flags = [True] * counts["flag removed"] + [False] * counts["flag kept"]
    audited = standing_items().filter(
        job__community=community,
        job__kind=LabellingJob.Kind.AUDIT,
        value__isnull=False,
        created_at__gt=timezone.now() - timedelta(days=DAYS),
    )

    def wrong(*, removed: bool) -> Estimate | None:
        rows = list(audited.filter(checks__isnull=not removed).values_list("value", "chance"))
        return estimate(
            [value != removed for value, _ in rows], [chance or 1 for _, chance in rows]
        )

    return Accuracy(
        precision=estimate(flags, [1] * len(flags)),
        missed=wrong(removed=False),
        wrongly_removed=wrong(removed=True),
        let_through=counts["let through"],
    )
