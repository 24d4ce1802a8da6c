"""The labelled samples that a recipe trains on."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ml.scores import VERDICTS, Context
from ml.text.languages import detect

# A model reads a language once it has learned from this many texts in it.
TEXTS_FOR_A_LANGUAGE = 200
_HOLD_OUT_ONE_IN = 8
_MAX_HELD_OUT = 2000


class CannotTrain(ValueError):
    """The data or the options do not suit the recipe. The message says why."""


@dataclass(frozen=True, slots=True)
class Sample:
    text: str
    # The name of its class.
    label: str
    context: Context = field(default_factory=Context)
    # How much it counts in the fit.
    weight: float = 1
    # How many comments it represents in the calibration; 0 for one that nobody judged.
    sampling_weight: float = 1
    # Who or what gave the label. One labeller's samples are in the order in which they were given.
    labeller: str = ""


@dataclass(frozen=True)
class Dataset:
    samples: Sequence[Sample]
    classes: tuple[str, ...] = VERDICTS
    # The classes whose chances add up to the score.
    flagged: tuple[str, ...] = VERDICTS[1:]
    # Ordinary comments that nobody judged. Moderators mostly see bad ones, and a model that
    # was trained on those alone would flag everything.
    background: Sequence[str] = ()
    # A community's model must also handle threats and identity, whatever its labels hold.
    gated: bool = False
    # How much each of those safety examples counts in the default recipe, beside a label.
    safety_weight: float = 0.4

    def about(self) -> dict[str, object]:
        """Return what a model's manifest records of its data: the size and a hash."""
        content = ascii([(sample.text, sample.label) for sample in self.samples]).encode()
        return {"examples": len(self.samples), "data_sha256": hashlib.sha256(content).hexdigest()}

    def languages(self) -> Counter[str]:
        return Counter(filter(None, (detect(sample.text) for sample in self.samples)))

    def split(self) -> tuple[list[Sample], list[Sample]]:
        """Return the samples to fit, and others to calibrate on. A text's repeats stay with it."""
        one_in = max(_HOLD_OUT_ONE_IN, len(self.samples) // _MAX_HELD_OUT)
        parts: tuple[list[Sample], list[Sample]] = ([], [])
        for sample in self.samples:
            parts[zlib.crc32(sample.text.encode()) % one_in == 0].append(sample)
        if missing := set(self.classes) - {sample.label for sample in parts[0]}:
            raise CannotTrain(f"There are too few texts of the class {min(missing)!r}.")
        return parts
