"""Serve what any neural recipe trained."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import softmax

from ml.scores import Context, Floats
from ml.serving.classifiers.classifier import Classifier, calibrated_softmax
from ml.serving.classifiers.context_features import encode
from ml.serving.runtime import TextNetwork, session
from ml.text.disguises import clean

GRAPH, TOKENIZER, SIDE = "network.onnx", "tokenizer.json", "side.onnx"


class Neural(Classifier):
    def __init__(self, settings: dict[str, Any], files: dict[str, bytes]) -> None:
        super().__init__(settings, files)
        # With a side graph, each text is asked about twice: with its context and without.
        self._read = lru_cache(256)(
            TextNetwork(files[GRAPH], files[TOKENIZER], settings["tokens"]).read
        )
        self._side = session(files[SIDE]) if SIDE in files else None
        self.reads_context = self.reads_records = SIDE in files

    def chances(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        return calibrated_softmax(self.logits(texts, contexts), self.settings["calibration"])

    def logits(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        """A text is as bad as its worst window."""
        rows = []
        for text, context in zip(texts, contexts, strict=True):
            windows = self._read(clean(text)).astype(float)
            if self._side:
                features = encode(self.settings["encoding"], [context])
                windows += self._side.run(None, {"features": features})[0]
            rows.append(windows[softmax(windows, 1)[:, self._is_flagged].sum(1).argmax()])
        return np.array(rows)
