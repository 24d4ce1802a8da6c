"""Remember the wording of what people decide, and find the removal that a comment is a copy of."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Max

from ml.text.duplicates import Words, alike, difference, fingerprints, wording
from moderation.models import (
    Comment,
    Community,
    Decision,
    Revision,
    ScoringJob,
    Status,
    Verdict,
    Wording,
)
from moderation.record.change import Change
from moderation.record.scoring_jobs import ask_for_scores
from moderation.record.text import text_key
from moderation.record.wordings import Wordings

_MOST_COPIES = 5000


class Original(NamedTuple):
    removal: Decision
    # Whether the comment is an exact copy, and the moderator asked for those to be removed.
    removes: bool


def remember(change: Change, decision: Decision, *, by_wording: bool) -> None:
    """Let the decision speak for copies of its text, and have those that are up looked at again.

    Unless `by_wording`, a copy must have the same attachments too.
    """
    judged = decision.judged
    is_removal = decision.verdict == Verdict.REMOVE
    keys = _keys(change.community, wording(judged.text)) if by_wording else []
    if decision.removes_copies or not is_removal:
        keys.append(_exact_key(change.community, judged))
    change.save(*(Wording(key=key, decision=decision) for key in keys))
    if is_removal and (wave := decision.comment.wave):
        up = Comment.objects.filter(wave=wave, status=Status.VISIBLE, decision=None, case=None)
        up = up.exclude(pk=decision.comment_id)
        ids = up.values_list("current", flat=True)[:_MOST_COPIES]
        ask_for_scores(change.community, ids, ScoringJob.Priority.AGAIN)


def originals(
    community: Community, revisions: Sequence[Revision], words: Wordings
) -> dict[int, Original]:
    """Return, by comment, the removal of a text like it, unless a person has kept one since."""
    words.read(revision.pk for revision in revisions)
    keys = {one.pk: _keys(community, words[one.pk]) for one in revisions}
    exact = {one.pk: _exact_key(community, one) for one in revisions}
    wanted = {*exact.values(), *(key for own in keys.values() for key in own)}
    known = Wording.objects.filter(key__in=wanted).values_list("key")
    if not (latest := dict(known.annotate(Max("decision")))):
        return {}
    decisions = Decision.objects.select_related("rule").in_bulk(latest.values())
    judged = {id: one.judged_id for id, one in decisions.items()}
    words.read(judged.values())
    found = {}
    for one in revisions:
        like = [
            id
            for key in keys[one.pk]
            if (id := latest.get(key)) and _means_the_same(words[judged[id]], words[one.pk])
        ]
        if (id := latest.get(exact[one.pk])) and decisions[id].verdict == Verdict.REMOVE:
            found[one.comment_id] = Original(decisions[id], removes=True)
        elif like and decisions[max(like)].verdict == Verdict.REMOVE:
            found[one.comment_id] = Original(decisions[max(like)], removes=False)
    return found


def _means_the_same(one: Words, other: Words) -> bool:
    return alike(one, other) and not difference(one, other).may_change_meaning


def _keys(community: Community, words: Words) -> list[int]:
    parts = [f"= {' '.join(words)}", *fingerprints(words)] if words else []
    return [text_key(community.pk, part) for part in parts]


def _exact_key(community: Community, revision: Revision) -> int:
    """Unlike a wording, this tells one link, number or attachment from another."""
    attached = [attachment["url"] for attachment in revision.attachments or ()]
    return text_key(community.pk, " ".join(["==", *revision.text.casefold().split(), *attached]))
