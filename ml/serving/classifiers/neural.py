"""Serve what any neural recipe trained."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import softmax

from ml.scores import Context, Floats
from ml.serving.classifiers.classifier import Classifier, calibrated_softmax
from ml.serving.classifiers.context_features import encode
from ml.serving.runtime import OnnxTextModel, session
from ml.text.disguises import clean

GRAPH, TOKENIZER, CONTEXT_GRAPH = "network.onnx", "tokenizer.json", "side.onnx"


class NeuralClassifier(Classifier):
    def __init__(self, settings: dict[str, Any], files: dict[str, bytes]) -> None:
        super().__init__(settings, files)
        # With a context graph, each text is scored twice: with its context and without.
        self._predict = lru_cache(256)(
            OnnxTextModel(files[GRAPH], files[TOKENIZER], settings["tokens"]).predict
        )
        self._context_graph = session(files[CONTEXT_GRAPH]) if CONTEXT_GRAPH in files else None
        self.reads_context = self.reads_records = CONTEXT_GRAPH in files

    def predict_proba(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        return calibrated_softmax(self.logits(texts, contexts), self.settings["calibration"])

    def logits(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        """Return each text's logits, from the window that is likeliest to be of a flagged class."""
        rows = []
        for text, context in zip(texts, contexts, strict=True):
            windows = self._predict(clean(text)).astype(float)
            if self._context_graph:
                features = encode(self.settings["encoding"], [context])
                windows += self._context_graph.run(None, {"features": features})[0]
            rows.append(windows[softmax(windows, 1)[:, self._is_flagged].sum(1).argmax()])
        return np.array(rows)
