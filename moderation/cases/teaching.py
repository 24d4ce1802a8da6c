"""Teaching cases: comments that no person would have seen, drawn with a known chance.

They show the model what it misses, and are the audit of what it lets through and removes.
"""

import math
import random
from datetime import timedelta
from itertools import takewhile

import numpy as np
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from ml.metrics import audit
from moderation.cases.queue import free_for, within_reach
from moderation.models import Case, Comment, Community, Member, Revision, Skip, Status
from moderation.models.origin import MAY_TRAIN

# Other cases between two teaching cases. Gains shrink with the root of the number of labels, so
# from this many on the gap widens with it.
_NARROWEST_GAP, _WIDEST_GAP, _TAPERS_FROM = 3, 19, 500
# A queue that is empty gets this many a day.
_A_FEW = 5
# They are drawn from the newest comments, a stretch at a time, as they are needed.
_NEWEST, _STRETCH, _SHORTEST_STRETCH = 5000, 200, 20
_RECENT = timedelta(days=7)
_CHANCE_IF_REMOVED = 0.1
# A comment with such a case was let through all the same when it arrived.
_LET_THROUGH = (None, Case.Cause.REPORT, Case.Cause.SECOND_LOOK, Case.Cause.APPEAL)


def drawn(community_id: int) -> QuerySet[Case]:
    return Case.objects.filter(community=community_id, chance__isnull=False)


def waiting_teaching_cases(community_id: int) -> QuerySet[Case]:
    """Return those whose text is unchanged, and that no person has decided or is due to."""
    return drawn(community_id).filter(
        Q(comment__case=None) | Q(comment__case__closed_at__isnull=False),
        closed_at=None,
        revision=F("comment__current"),
        revision__state=Revision.State.STORED,
        comment__status__in=[Status.VISIBLE, Status.REMOVED],
        comment__decision__by=None,
    )


def teaching_case_for(member: Member, next_in_line: Case | None) -> Case | None:
    """Return a teaching case, if one is due before the member's next case."""
    community = member.community
    is_pressing = next_in_line and (next_in_line.urgent_since or next_in_line.report_weight)
    if is_pressing or not community.serves_teaching_cases:
        return None
    gap = _gap(community)
    if not (_has_done(member, gap) or (not next_in_line and _done_today(community) < _A_FEW)):
        return None
    skipped = Skip.objects.filter(user=member.user_id, until__gt=timezone.now())
    if skipped.filter(case__in=drawn(community.pk)) or (
        next_in_line and free_for(member).filter(report_weight__gt=0).exists()
    ):
        return None
    free = within_reach(member, waiting_teaching_cases(community.pk)).order_by("pk")
    while not (case := free.first()) and _draw(community, gap, is_quiet=not next_in_line):
        pass
    return case


def _gap(community: Community) -> int:
    labels = community.live_model.manifest["examples"] if community.live_model else 0
    gap = round(_NARROWEST_GAP * math.sqrt(labels / _TAPERS_FROM))
    return min(max(gap, _NARROWEST_GAP), _WIDEST_GAP)


def _has_done(member: Member, gap: int) -> bool:
    """Whether the member has decided that many other cases since their last teaching case."""
    own = member.community.decisions.standing().filter(by=member.user_id, lead=None)
    kinds = own.exclude(case=None).order_by("-pk").values_list("case__kind", flat=True)[:gap]
    return sum(kind != Case.Kind.TEACHING for kind in kinds) == gap


def _done_today(community: Community) -> int:
    since = timezone.now() - timedelta(days=1)
    held_now = Q(closed_at=None, claimed_until__gt=timezone.now())
    return drawn(community.pk).filter(Q(closed_at__gt=since) | held_now)[:_A_FEW].count()


def _draw(community: Community, gap: int, *, is_quiet: bool) -> bool:
    """Draw from the next stretch of comments. Return False if there is none yet."""
    if len(stretch := _next_stretch(community)) < _SHORTEST_STRETCH:
        return False
    now = timezone.now()
    too_old = drawn(community.pk).filter(closed_at=None, opened_at__lt=now - _RECENT)
    too_old.update(closed_at=F("opened_at"))
    Community.objects.filter(pk=community.pk).update(drawn_until=stretch[-1].pk)
    scored = [(one, one.score) for one in stretch if one.score and _cause(one) in _LET_THROUGH]
    through = [(one, score) for one, score in scored if not _is_removed_by_policy(one)]
    removed = [(one, score) for one, score in scored if _is_removed_by_policy(one)]
    # As many as will be served while the stretch's own cases are, and never none.
    count = max((len(stretch) - len(scored)) / gap, len(through) / (20 if is_quiet else 200))
    chances = np.concatenate(
        [
            audit.chances([score.value for _, score in through], count),
            np.full(len(removed), _CHANCE_IF_REMOVED),
        ]
    )
    rows, candidates = audit.draw(chances).tolist(), through + removed
    random.shuffle(rows)
    Case.objects.bulk_create(
        (
            Case(
                community=community,
                comment=candidates[row][0],
                revision_id=candidates[row][1].revision_id,
                categories=candidates[row][1].likely,
                team_id=candidates[row][0].team_id,
                kind=Case.Kind.TEACHING,
                cause=Case.Cause.TEACHING,
                chance=chances[row],
                opened_at=now,
                queue_rank=now,
            )
            for row in rows
        ),
        ignore_conflicts=True,
    )
    return True


def _next_stretch(community: Community) -> list[Comment]:
    community.refresh_from_db(fields=["drawn_until"])
    new = community.comments.filter(pk__gt=community.drawn_until)
    too_far = new.order_by("-pk").values_list("pk", flat=True)[_NEWEST:].first() or 0
    comments = new.filter(
        pk__gt=too_far,
        is_live=True,
        current__origin__in=MAY_TRAIN,
        current__received_at__gt=timezone.now() - _RECENT,
    )
    found = comments.select_related("score", "case", "decision").order_by("pk")[:_STRETCH]
    return list(takewhile(lambda comment: comment.status != Status.PENDING, found))


def _cause(comment: Comment) -> str | None:
    return comment.case.cause if comment.case else None


def _is_removed_by_policy(comment: Comment) -> bool:
    return comment.decision is not None and not comment.decided_by_a_person
