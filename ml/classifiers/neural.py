"""Serve what any neural recipe trained."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from ml.classifiers.classifier import Classifier, calibrated
from ml.disguises import clean
from ml.runtime import TextNetwork
from ml.scores import Context, Floats

GRAPH, TOKENIZER = "network.onnx", "tokenizer.json"


class Neural(Classifier):
    def __init__(self, settings: dict[str, Any], files: dict[str, bytes]) -> None:
        super().__init__(settings, files)
        self._network = TextNetwork(files[GRAPH], files[TOKENIZER], settings["tokens"])

    def chances(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        return calibrated(self.logits(texts), self.settings["calibration"])

    def logits(self, texts: Sequence[str]) -> Floats:
        """A text is as bad as its worst window."""
        rows = []
        for text in texts:
            windows = self._network.read(clean(text)).astype(float)
            rows.append(windows[softmax(windows, 1)[:, self._is_flagged].sum(1).argmax()])
        return np.array(rows)
