"""Behavioural tests that a model must pass, whatever its community's labels say."""

import tomllib
from pathlib import Path

import numpy as np

from ml.scores import THRESHOLD
from ml.serving.cascade import Cascade

_SUITE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def pass_rates(cascade: Cascade) -> dict[str, float]:
    """Return the share of each group of sentences that the model gets right."""

    def flagged(texts: list[str]) -> np.ndarray:
        return np.array([result.score >= THRESHOLD for result in cascade.score(texts)])

    plain, disguised = map(list, zip(*_SUITE["disguised_spellings"], strict=True))
    return {
        "identity mentions": float((~flagged(_SUITE["identity_mentions"])).mean()),
        "clear threats": float(flagged(_SUITE["clear_threats"]).mean()),
        "disguised spellings": float((flagged(plain) <= flagged(disguised)).mean()),
    }
