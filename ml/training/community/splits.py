"""Split labels between training and the gate, so that no near-duplicates are in both."""

import zlib
from collections import defaultdict

from ml.text.duplicates import Words, alike, fingerprints, wording

TRAINING, GATE, NEITHER = "training", "gate", "neither"
# Texts that open alike are many, and comparing with all of them would be quadratic.
_MAX_COMPARED = 20


class Splitter:
    """Chooses a text's split, given the splits of the texts that were added before."""

    def __init__(self) -> None:
        self._exact: dict[Words, str] = {}
        self._near: dict[str, list[tuple[Words, str]]] = defaultdict(list)

    def add(self, text: str, split: str) -> None:
        words = wording(text)
        if split != NEITHER and words not in self._exact:
            self._exact[words] = split
            for key in fingerprints(words):
                self._near[key].append((words, split))

    def choose(self, text: str, *, trains_only: bool = False) -> str:
        """Return the split of the text's near-duplicates, or NEITHER if they conflict.

        Of the texts that have none, one in five goes to the gate.
        """
        words = wording(text)
        taken = {
            split
            for key in fingerprints(words)
            for other, split in self._near.get(key, [])[-_MAX_COMPARED:]
            if alike(words, other)
        }
        if words in self._exact:
            taken = {self._exact[words]}
        if trains_only:
            taken.add(TRAINING)
        if taken:
            return taken.pop() if len(taken) == 1 else NEITHER
        return GATE if zlib.crc32(" ".join(words).encode()) % 5 == 0 else TRAINING
