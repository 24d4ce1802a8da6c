"""Serve the tiered recipe: a chain of classifiers, each of which drops classes and passes on."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from onnxruntime import InferenceSession
from safetensors.numpy import load, save

from ml.scores import Context, Floats
from ml.serving.classifiers.classifier import Classifier, calibrated_softmax
from ml.serving.classifiers.terms import Features, Reading
from ml.serving.runtime import session

# With less chance than this of belonging further down, a text is dropped.
_DROPPED = 0.01


class Tiered(Classifier):
    """A tier answers with one chance for each class that it drops, and one for all the rest."""

    def __init__(self, settings: dict[str, Any], files: dict[str, bytes]) -> None:
        super().__init__(settings, files)
        self.reads_context = settings["reads_context"]
        self._features = unpack_features(files)
        self._graphs = [session(files[tier["file"]]) for tier in settings["tiers"]]

    def chances(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        return np.array(
            [self._down_the_chain(row) for row in map(self._features.of, texts, contexts)]
        )

    def _down_the_chain(self, features: Floats) -> list[float]:
        found: dict[str, float] = {}
        left = 1.0
        for tier, graph in zip(self.settings["tiers"], self._graphs, strict=True):
            answer = np.array(tier["usual"])
            if left >= _DROPPED:
                answer = calibrated_softmax(tier_logits(graph, features), tier["calibration"])
            found |= dict(zip(tier["drops"], left * answer, strict=False))
            left *= answer[-1]
        return [found[name] for name in self.classes]


def tier_logits(graph: InferenceSession, features: Floats) -> Floats:
    chances = graph.run(["probabilities"], {"features": features[None]})[0][0]
    logits: Floats = np.log(chances.astype(float).clip(1e-7))
    return logits


def pack_features(features: Features) -> dict[str, bytes]:
    reading = vars(features.reading) | {"stop_words": sorted(features.reading.stop_words)}
    arrays = {
        "rarity": features.rarity,
        "projection": np.ascontiguousarray(features.projection, np.float16),
        "usual_numbers": features.usual_numbers,
    }
    return {
        "terms.json": json.dumps({**reading, "vocabulary": list(features.vocabulary)}).encode(),
        "terms.safetensors": save(arrays),
    }


def unpack_features(files: dict[str, bytes]) -> Features:
    terms = json.loads(files["terms.json"])
    return Features(
        Reading(frozenset(terms["stop_words"]), terms["ngrams"], terms["parent"]),
        {term: column for column, term in enumerate(terms["vocabulary"])},
        **load(files["terms.safetensors"]),
    )
