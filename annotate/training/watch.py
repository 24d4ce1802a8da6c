"""Watch the live version on the labels that come after it, and step back if it is clearly worse."""

from contextlib import suppress

import numpy as np
from django.db.models import F

from annotate.training.earned import keep_earned
from annotate.training.watched import watched
from ml.training.community import gate
from moderation.alerts.notices import raise_notice
from moderation.labels.standing import standing_labels
from moderation.models import Community, Label, Notice
from moderation.record.change import changing
from moderation.record.errors import Conflict
from moderation.scoring.versions import make_live

_NEWEST = 1000


def watch_models() -> None:
    for community in watched():
        _watch(community)
        keep_earned(community)


def _watch(community: Community) -> None:
    if not (live := community.live_model):
        return
    since = standing_labels(community).filter(
        created_at__gt=live.created_at,
        revision=F("revision__comment__current"),
        revision__comment__score__model=live.name,
        revision__comment__score__base__isnull=False,
    )
    rows = (
        since.exclude(source=Label.Source.CLUSTER)
        .order_by("-pk")
        .values_list(
            "value", "chance", "revision__comment__score__base", "revision__comment__score__value"
        )
    )
    labels, chances, base, scores = np.array(list(rows[:_NEWEST]), float).reshape(-1, 4).T
    weights = 1 / np.nan_to_num(chances, nan=1)
    check = gate.ranks_no_worse(gate.Comparison(labels == 1, weights, base, scores))
    if not check.passed:
        with suppress(Conflict), changing(community) as change:
            make_live(community, None, by=None, why=check.reason)
            raise_notice(change, Notice.Kind.STEPPED_BACK, add=1)
