"""Find the removals that count against an author."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef

from ml.scores import LIKELY, SELF_HARM
from moderation.models import Comment, Decision, Score, Verdict
from moderation.policy.outcome import Automations


def strikes(authors: Collection[int | None], since: datetime) -> dict[int | None, list[datetime]]:
    """Return when the authors' comments were removed: once for each comment and key press.

    A removal that was overturned is no strike, nor is that of someone at risk.
    """
    standing = Decision.objects.standing()
    kept = standing.filter(
        comment=OuterRef("comment"),
        revision=OuterRef("revision"),
        pk__gt=OuterRef("pk"),
        verdict=Verdict.KEEP,
    )
    at_risk = Score.objects.filter(
        revision__comment=OuterRef("comment"), **{f"categories__{SELF_HARM}__gte": LIKELY}
    )
    removals = standing.filter(
        ~Exists(kept),
        ~Exists(at_risk),
        comment__author__in=authors,
        verdict=Verdict.REMOVE,
        is_live=True,
        created_at__gte=since,
    )
    found: dict[int | None, list[datetime]] = defaultdict(list)
    seen: set[object] = set()
    rows = removals.order_by("pk").values_list("comment__author", "comment", "batch", "created_at")
    for author, comment_id, batch, at in rows:
        if seen.isdisjoint(keys := {comment_id, (author, batch)}):
            found[author].append(at)
        seen |= keys
    return found


def strikes_around(
    comments: Sequence[Comment], automations: Automations
) -> dict[int | None, list[datetime]]:
    """Return their authors' strikes, as far back as any automation counts them."""
    if not (comments and (period := automations.looks_back("strikes_at_least"))):
        return {}
    earliest = min(comment.revision.received_at for comment in comments)
    return strikes({comment.author_id for comment in comments}, earliest - period)


def ages(times: Sequence[datetime], at: datetime) -> list[timedelta]:
    return [at - then for then in times if then <= at]
