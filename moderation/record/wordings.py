"""Revisions' wordings, kept so that they can be worked out before the write lock is taken."""

from collections.abc import Iterable

from ml.text.duplicates import Words, wording
from moderation.models import Revision


class Wordings(dict[int, Words]):
    """By the revision's id."""

    def read(self, revision_ids: Iterable[int]) -> None:
        """Add those that are missing."""
        missing = Revision.objects.filter(pk__in=set(revision_ids) - self.keys())
        self.update((id, wording(text)) for id, text in missing.values_list("pk", "text"))
