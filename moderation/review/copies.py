"""Remember the wording of what people decide, and find the removal that a comment is a copy of."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import Max

from ml.text.duplicates import Words, alike, difference, fingerprints, wording
from moderation.models import Comment, Decision, Revision, ScoringJob, Status, Verdict, Wording
from moderation.record.change import Change
from moderation.record.scoring_jobs import ask_for_scores
from moderation.record.text import text_key

_MOST_COPIES = 5000


class Original(NamedTuple):
    removal: Decision
    # Whether the comment is an exact copy, and the moderator asked for those to be removed.
    removes: bool


def remember(change: Change, decision: Decision, *, by_wording: bool) -> None:
    """Let the decision speak for copies of its text, and have those that are up looked at again.

    Unless `by_wording`, a copy must have the same attachments too.
    """
    judged = decision.removed_for or decision.comment.revision
    is_removal = decision.verdict == Verdict.REMOVE
    keys = _keys(change, wording(judged.text)) if by_wording else []
    if decision.removes_copies or not is_removal:
        keys.append(_exact_key(change, judged))
    change.save(*(Wording(key=key, decision=decision) for key in keys))
    if is_removal and (wave := decision.comment.wave):
        up = Comment.objects.filter(wave=wave, status=Status.VISIBLE, decision=None, case=None)
        up = up.exclude(pk=decision.comment_id)
        ids = up.values_list("current", flat=True)[:_MOST_COPIES]
        ask_for_scores(change.community, ids, ScoringJob.Priority.AGAIN)


def originals(
    change: Change, comments: Sequence[Comment], words: Mapping[int, Words]
) -> dict[int, Original]:
    """Return, by comment, the removal of a text like it, unless a person has kept one since.

    `words` is each revision's wording.
    """
    keys = {c.pk: _keys(change, words[c.revision.pk]) for c in comments}
    exact = {c.pk: _exact_key(change, c.revision) for c in comments}
    wanted = {*exact.values(), *(key for own in keys.values() for key in own)}
    known = Wording.objects.filter(key__in=wanted).values_list("key")
    if not (latest := dict(known.annotate(Max("decision")))):
        return {}
    decisions = Decision.objects.select_related("revision", "removed_for", "rule").in_bulk(
        latest.values()
    )
    theirs = {id: wording(decision.judged.text) for id, decision in decisions.items()}
    found = {}
    for comment in comments:
        own = words[comment.revision.pk]
        like = [
            id
            for key in keys[comment.pk]
            if (id := latest.get(key)) and _means_the_same(theirs[id], own)
        ]
        if (id := latest.get(exact[comment.pk])) and decisions[id].verdict == Verdict.REMOVE:
            found[comment.pk] = Original(decisions[id], removes=True)
        elif like and decisions[max(like)].verdict == Verdict.REMOVE:
            found[comment.pk] = Original(decisions[max(like)], removes=False)
    return found


def _means_the_same(one: Words, other: Words) -> bool:
    return alike(one, other) and not difference(one, other).may_change_meaning


def _keys(change: Change, words: Words) -> list[int]:
    parts = [f"= {' '.join(words)}", *fingerprints(words)] if words else []
    return [text_key(change.community.pk, part) for part in parts]


def _exact_key(change: Change, revision: Revision) -> int:
    """Unlike a wording, this tells one link, number or attachment from another."""
    attached = [attachment["url"] for attachment in revision.attachments or ()]
    return text_key(
        change.community.pk, " ".join(["==", *revision.text.casefold().split(), *attached])
    )
