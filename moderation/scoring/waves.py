"""Group near-duplicate comments as they are scored."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.utils import timezone

from ml.text.duplicates import alike, fingerprints
from moderation.models import Comment, Fingerprint
from moderation.record.change import CHUNK, Change
from moderation.record.locks import writing
from moderation.record.rows import like, upsert
from moderation.record.text import text_key
from moderation.record.wordings import Wordings

# A wave ends when no copy has come for this long.
_MEMORY = timedelta(days=1)


def wave_starts(
    community_id: int, revision_ids: Iterable[int], words: Wordings
) -> tuple[dict[int, list[int]], dict[int, int]]:
    """Return each revision's keys, and the revision that began the wave of each known key."""
    keys = {
        id: [text_key(community_id, text) for text in fingerprints(words[id])]
        for id in revision_ids
    }
    known = Fingerprint.objects.filter(key__in={key for own in keys.values() for key in own})
    first_of = dict(known.values_list("key", "revision"))
    words.read(first_of.values())
    return keys, first_of


def join_waves(change: Change, comments: Sequence[Comment], words: Wordings) -> None:
    """Put each comment in the wave of a recent near-duplicate, or begin one with it."""
    keys, first_of = wave_starts(change.community.pk, [c.revision.pk for c in comments], words)
    seen = Fingerprint(seen_at=change.now)
    touched = {}
    for comment in comments:
        own = comment.revision.pk
        candidates = {first_of[key] for key in keys[own] if key in first_of}
        # The oldest, so that two parts of one wave flow together.
        first = min((id for id in candidates if alike(words.get(id, ()), words[own])), default=own)
        for key in keys[own]:
            first_of[key] = first
            touched[key] = like(seen, key=key, revision_id=first)
        comment.wave = first if keys[own] else None
        if (case := comment.open_case) and case.comment_id == comment.pk and case.kind == "flag":
            case.wave = comment.wave
            change.save(case)
    upsert(list(touched.values()), ["revision", "seen_at"])


def forget_old_fingerprints() -> None:
    old = Fingerprint.objects.filter(seen_at__lt=timezone.now() - _MEMORY)
    while keys := list(old.values_list("key", flat=True)[: 10 * CHUNK]):
        with writing(0, bulk=True):
            old.filter(key__in=keys).delete()
