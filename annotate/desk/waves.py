"""The near-duplicates that can be decided along with a comment."""

from collections import defaultdict
from dataclasses import dataclass, replace

from django.db.models import F, Q
from django.utils import timezone

from ml.text.duplicates import Difference, difference, wording
from moderation.models import Case, Comment, Member, Revision, Status

LARGEST = 5000
# Of the doubtful variants, and of the others. Nobody reads more.
_LISTED = 50
# A variant whose score is this far from the shown text's probably means something else.
_SCORE_GAP = 0.3


@dataclass(frozen=True)
class Variant:
    """Copies with the same wording."""

    example: Revision
    difference: Difference
    # Whether it might mean something else, in which case it goes along only if ticked.
    doubtful: bool
    seen: dict[int, int]
    # More than one where it stands for all the rarer variants.
    wordings: int = 1


def variants(comment: Comment, member: Member) -> list[Variant]:
    """Return the undecided copies by wording: doubtful ones first, then the most common."""
    if not comment.wave or not comment.score:
        return []
    taken = Q(case__claimed_until__gt=timezone.now()) & ~Q(case__claimed_by=member.user)
    waiting = Q(case__closed_at=None, case__isnull=False)
    needs_its_own_look = (
        Q(case__line_count__gt=1) | Q(case__kind=Case.Kind.APPEAL) | ~Q(case__revision=F("current"))
    )
    case = comment.open_case or Case()
    if not case.escalated:
        needs_its_own_look |= Q(case__escalated=True)
    needs_its_own_look |= Q(case__team__isnull=False) & ~Q(case__team=case.team_id or 0)
    copies = (
        Comment.objects.filter(wave=comment.wave, decision=None)
        .filter(status__in=[Status.VISIBLE, Status.HELD])
        .exclude(waiting & (taken | needs_its_own_look))
        .exclude(pk=comment.pk)
        .values_list("pk", "version", "current__text", "current", "score__value")
    )
    by_wording = defaultdict(list)
    for copy in copies[:LARGEST]:
        by_wording[wording(copy[2])].append(copy)

    shown = wording(comment.revision.text) if by_wording else ()
    found = []
    for words, group in by_wording.items():
        change = difference(shown, words)
        gap = max(abs(score - comment.score.value) for *_, score in group)
        doubtful = change.may_change_meaning or (words != shown and gap > _SCORE_GAP)
        seen = {pk: version for pk, version, *_ in group}
        found.append(Variant(Revision(pk=group[0][3], text=group[0][2]), change, doubtful, seen))
    return _shortened(sorted(found, key=lambda variant: -len(variant.seen)))


def _shortened(found: list[Variant]) -> list[Variant]:
    """Fold the rarer variants into one. Doubtful ones that do not fit wait for their own turn."""
    doubtful = [variant for variant in found if variant.doubtful]
    sure = [variant for variant in found if not variant.doubtful]
    if rare := sure[_LISTED:]:
        seen = {id: version for variant in rare for id, version in variant.seen.items()}
        sure[_LISTED:] = [replace(rare[0], seen=seen, wordings=len(rare))]
    return doubtful[:_LISTED] + sure
