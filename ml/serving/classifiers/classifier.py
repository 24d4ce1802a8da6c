"""The base classes of the last stage that a recipe adds to the cascade."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np
from scipy.special import softmax

from ml.scores import LIKELY, VERDICTS, Context, Floats, Result


class TemperatureScaling(TypedDict):
    slope: float
    biases: list[float]


class LastStage(ABC):
    """A stage that revises the cascade's results.

    It is always built from its JSON settings and its files, so what is trained is what is stored.
    """

    reads_context = False
    # Whether that includes the author's and the thread's record, which takes time to gather.
    reads_records = False
    classes: tuple[str, ...] = VERDICTS

    def __init__(self, settings: dict[str, Any], files: dict[str, bytes]) -> None:
        self.settings = settings
        self.files = files

    @abstractmethod
    def revise(
        self, results: list[Result], texts: Sequence[str], contexts: Sequence[Context]
    ) -> list[Result]:
        """Return the results with this stage's scores.

        A stage that reads context also gives the score of the text alone, as the stage "text".
        """


class Classifier(LastStage):
    """A last stage that classifies the text itself, and replaces the cascade's score."""

    def __init__(self, settings: dict[str, Any], files: dict[str, bytes]) -> None:
        super().__init__(settings, files)
        self.classes = tuple(settings["classes"])
        self._is_flagged = np.isin(self.classes, settings["flagged"])

    @abstractmethod
    def predict_proba(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        """Return a row for each text, with the calibrated chance of each class."""

    def score_of(self, chances: Floats) -> list[float]:
        """Return each row's score: the sum of the chances of the flagged classes."""
        scores: list[float] = chances[:, self._is_flagged].sum(1).round(5).tolist()
        return scores

    def revise(
        self, results: list[Result], texts: Sequence[str], contexts: Sequence[Context]
    ) -> list[Result]:
        chances = self.predict_proba(texts, contexts)
        stages = {"classifier": self.score_of(chances)}
        if self.reads_context:
            stages["text"] = self.score_of(self.predict_proba(texts, [Context()] * len(texts)))
        if self.settings["keeps_threats"]:
            # A few labels cannot teach a new model what a threat is, and none may be missed.
            floors = [r.score if r.categories["threat"] >= LIKELY else 0 for r in results]
            stages = {
                name: list(map(max, scores, floors, strict=True)) for name, scores in stages.items()
            }
        named = self.classes if self.classes != VERDICTS else ()
        return [
            replace(
                result,
                score=stages["classifier"][row],
                stages=result.stages | {name: scores[row] for name, scores in stages.items()},
                classes=dict(zip(named, chances[row].round(5).tolist(), strict=False)),
            )
            for row, result in enumerate(results)
        ]


def calibrated_softmax(logits: Floats, calibration: TemperatureScaling) -> Floats:
    chances: Floats = softmax(logits * calibration["slope"] + np.array(calibration["biases"]), -1)
    return chances
