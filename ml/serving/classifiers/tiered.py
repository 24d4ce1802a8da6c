"""Serve the tiered recipe: a chain of classifiers, each of which drops classes and passes on."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from onnxruntime import InferenceSession
from safetensors.numpy import load, save

from ml.scores import Context, Floats
from ml.serving.classifiers.classifier import Classifier, calibrated_softmax
from ml.serving.classifiers.terms import Analyzer, TermFeatures
from ml.serving.runtime import session

# With less chance than this of reaching a tier, a text gets its class priors without running it.
_MIN_CHANCE_TO_RUN = 0.01


class TieredClassifier(Classifier):
    """A chain of tiers. Each gives a chance for each class it drops, and one for all the rest."""

    def __init__(self, settings: dict[str, Any], files: dict[str, bytes]) -> None:
        super().__init__(settings, files)
        self.reads_context = settings["reads_context"]
        self._features = unpack_features(files)
        self._graphs = [session(files[tier["file"]]) for tier in settings["tiers"]]

    def predict_proba(self, texts: Sequence[str], contexts: Sequence[Context]) -> Floats:
        return np.array(
            [
                self._predict_row(row)
                for row in map(self._features.transform, texts, contexts, strict=False)
            ]
        )

    def _predict_row(self, features: Floats) -> list[float]:
        found: dict[str, float] = {}
        left = 1.0
        for tier, graph in zip(self.settings["tiers"], self._graphs, strict=True):
            chances = np.array(tier["usual"])
            if left >= _MIN_CHANCE_TO_RUN:
                chances = calibrated_softmax(tier_logits(graph, features), tier["calibration"])
            found |= dict(zip(tier["drops"], left * chances, strict=False))
            left *= chances[-1]
        return [found[name] for name in self.classes]


def tier_logits(graph: InferenceSession, features: Floats) -> Floats:
    chances = graph.run(["probabilities"], {"features": features[None]})[0][0]
    logits: Floats = np.log(chances.astype(float).clip(1e-7))
    return logits


def pack_features(features: TermFeatures) -> dict[str, bytes]:
    analyzer = vars(features.analyzer) | {"stop_words": sorted(features.analyzer.stop_words)}
    arrays = {
        "rarity": features.idf,
        "projection": np.ascontiguousarray(features.projection, np.float16),
        "usual_numbers": features.median_numbers,
    }
    return {
        "terms.json": json.dumps({**analyzer, "vocabulary": list(features.vocabulary)}).encode(),
        "terms.safetensors": save(arrays),
    }


def unpack_features(files: dict[str, bytes]) -> TermFeatures:
    terms, arrays = json.loads(files["terms.json"]), load(files["terms.safetensors"])
    return TermFeatures(
        Analyzer(frozenset(terms["stop_words"]), terms["ngrams"], terms["parent"]),
        {term: column for column, term in enumerate(terms["vocabulary"])},
        idf=arrays["rarity"],
        projection=arrays["projection"],
        median_numbers=arrays["usual_numbers"],
    )
