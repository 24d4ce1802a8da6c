"""Keep the gate's labels, and all that is like them, away from training."""

import zlib
from collections import defaultdict

from ml.text.duplicates import Words, alike, fingerprints, wording

TRAINING, GATE, NEITHER = "training", "gate", "neither"
# Texts that open alike are many, and comparing with all of them would be quadratic.
_MOST_COMPARED = 20


class Sides:
    def __init__(self) -> None:
        self._exact: dict[Words, str] = {}
        self._near: dict[str, list[tuple[Words, str]]] = defaultdict(list)

    def remember(self, text: str, side: str) -> None:
        words = wording(text)
        if side != NEITHER and words not in self._exact:
            self._exact[words] = side
            for key in fingerprints(words):
                self._near[key].append((words, side))

    def choose(self, text: str, *, trains_only: bool = False) -> str:
        """A text follows its near-duplicates. Of those that have none, one in five gates."""
        words = wording(text)
        taken = {
            side
            for key in fingerprints(words)
            for other, side in self._near.get(key, [])[-_MOST_COMPARED:]
            if alike(words, other)
        }
        if words in self._exact:
            taken = {self._exact[words]}
        if trains_only:
            taken.add(TRAINING)
        if taken:
            return taken.pop() if len(taken) == 1 else NEITHER
        return GATE if zlib.crc32(" ".join(words).encode()) % 5 == 0 else TRAINING
