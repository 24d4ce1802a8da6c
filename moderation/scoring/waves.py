"""Group near-duplicate comments as they are scored."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.utils import timezone

from ml.text.duplicates import Words, alike, fingerprints, wording
from moderation.models import Comment, Fingerprint
from moderation.record.change import CHUNK, Change
from moderation.record.locks import writing
from moderation.record.text import text_key

# A wave ends when no copy has come for this long.
_MEMORY = timedelta(days=1)


def join_waves(change: Change, comments: Sequence[Comment], words: Mapping[int, Words]) -> None:
    """Put each comment in the wave of a recent near-duplicate, or begin one with it.

    `words` is each revision's wording, worked out before the change began.
    """
    keys = {
        c.pk: [text_key(c.community_id, text) for text in fingerprints(words[c.revision.pk])]
        for c in comments
    }
    known = Fingerprint.objects.filter(key__in={key for own in keys.values() for key in own})
    first_of = {
        key: (revision_id, wording(text))
        for key, revision_id, text in known.values_list("key", "revision", "revision__text")
    }
    touched = {}
    for comment in comments:
        own = (comment.revision.pk, words[comment.revision.pk])
        candidates = [first_of[key] for key in keys[comment.pk] if key in first_of]
        # The oldest, so that two parts of one wave flow together.
        first = min((one for one in candidates if alike(one[1], own[1])), default=own)
        for key in keys[comment.pk]:
            first_of[key] = first
            touched[key] = Fingerprint(key=key, revision_id=first[0], seen_at=change.now)
        comment.wave = first[0] if keys[comment.pk] else None
        if (case := comment.open_case) and case.comment_id == comment.pk and case.kind == "flag":
            case.wave = comment.wave
            change.save(case)
    Fingerprint.objects.bulk_create(
        touched.values(),
        update_conflicts=True,
        update_fields=["revision", "seen_at"],
        unique_fields=["key"],
    )


def forget_old_fingerprints() -> None:
    old = Fingerprint.objects.filter(seen_at__lt=timezone.now() - _MEMORY)
    while keys := list(old.values_list("key", flat=True)[: 10 * CHUNK]):
        with writing(0, bulk=True):
            old.filter(key__in=keys).delete()
