"""The default recipe's last stage: move a text's score by who wrote it, and where."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from ml.scores import Context, Floats, Result
from ml.serving.classifiers.classifier import LastStage
from ml.serving.classifiers.context_features import encode


class ContextHead(LastStage):
    reads_context = reads_records = True

    def scores(self, of_texts: Sequence[float] | Floats, contexts: Sequence[Context]) -> Floats:
        rows = encode(self.settings["encoding"], contexts)
        shifts = (rows * np.array(self.settings["weights"])).sum(1)
        scores: Floats = expit(logits_of(of_texts) + shifts).round(5)
        return scores

    def revise(
        self, results: list[Result], texts: Sequence[str], contexts: Sequence[Context]
    ) -> list[Result]:
        scores = self.scores([result.score for result in results], contexts).tolist()
        return [
            replace(result, score=score, stages=result.stages | {"text": result.score})
            for result, score in zip(results, scores, strict=True)
        ]


def logits_of(scores: Sequence[float] | Floats) -> Floats:
    logits: Floats = logit(np.clip(scores, 1e-5, 1 - 1e-5))
    return logits
