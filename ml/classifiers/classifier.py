"""What a recipe's own last stage must do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
from scipy.special import softmax

from ml.scores import Context, Floats


class Calibration(TypedDict):
    slope: float
    biases: list[float]


class Classifier(ABC):
    """Made from its JSON settings and its files, so what is trained is what is stored."""

    reads_context = False

    def __init__(self, settings: dict[str, Any], files: dict[str, bytes]) -> None:
        self.settings = settings
        self.files = files
        self.classes = tuple(settings["classes"])
        self._is_flagged = np.isin(self.classes, settings["flagged"])

    @abstractmethod
    def chances(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        """Return a row for each text, with the calibrated chance of each class."""

    def score_of(self, chances: Floats) -> list[float]:
        scores: list[float] = chances[:, self._is_flagged].sum(1).round(5).tolist()
        return scores


def calibrated(logits: Floats, calibration: Calibration) -> Floats:
    chances: Floats = softmax(logits * calibration["slope"] + np.array(calibration["biases"]), -1)
    return chances
