"""The tiered recipe's configuration, checked against the data's classes."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sklearn import ensemble, linear_model, naive_bayes

from ml.training.dataset import CannotTrain, Dataset

ESTIMATORS = {
    "gradient_boosting": partial(
        ensemble.GradientBoostingClassifier,
        n_estimators=300,
        max_depth=4,
        max_features="sqrt",
        min_samples_leaf=10,
        random_state=0,
    ),
    "adaboost": partial(ensemble.AdaBoostClassifier, random_state=0),
    "random_forest": partial(
        ensemble.RandomForestClassifier, min_samples_leaf=5, n_jobs=-1, random_state=0
    ),
    "logistic_regression": partial(linear_model.LogisticRegression, C=5, max_iter=1000),
    "naive_bayes": partial(naive_bayes.GaussianNB),
}
PRESETS = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
_LIMITS = {"components": 2000, "ngrams": 3}


@dataclass(frozen=True)
class Tier:
    drops: list[str]
    passes: list[str]
    estimator: Any


@dataclass(frozen=True)
class Chain:
    tiers: list[Tier]
    components: int = 300
    ngrams: int = 1
    parent: bool = False


def read_configuration(name: str) -> dict[str, Any]:
    """Read a preset, or else the TOML file at this path."""
    try:
        return tomllib.loads(PRESETS.get(name, Path(name)).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise CannotTrain(f"Cannot read the tiers in {name}: {error}") from None


def read_chain(configuration: dict[str, Any], data: Dataset) -> Chain:
    """Check a configuration against the data's classes, and return its chain.

    With no tiers given, each drops the commonest class that is left and is not flagged.
    """
    _check_keys(configuration, "tier", "parent", *_LIMITS)
    settings = {key: value for key, value in configuration.items() if key != "tier"}
    for key, most in _LIMITS.items():
        if settings.get(key, 1) not in range(1, most + 1):
            raise CannotTrain(f"{key} must be a whole number from 1 to {most:,}.")
    counts = Counter(sample.label for sample in data.samples)
    left = sorted(data.classes, key=lambda name: (name in data.flagged, -counts[name]))
    tiers = []
    for given in configuration.get("tier") or [*({"drops": [name]} for name in left[:-2]), {}]:
        tiers.append(_tier(given, left))
        left = tiers[-1].passes
    if left:
        raise CannotTrain("The last tier tells apart all that is left: give it no drops or passes.")
    return Chain(tiers, **settings)


def _tier(given: dict[str, Any], left: list[str]) -> Tier:
    _check_keys(given, "drops", "passes", "estimator", "parameters")
    drops = _matching_classes(given.get("drops", left), left)
    if "passes" in given:
        drops = [name for name in left if name not in _matching_classes(given["passes"], left)]
    if not drops or len(left) < 2:
        raise CannotTrain("Each tier must get two classes or more, and drop at least one.")
    if not (make := ESTIMATORS.get(given.get("estimator", "gradient_boosting"))):
        raise CannotTrain(f"A tier's estimator is one of: {', '.join(ESTIMATORS)}.")
    try:
        estimator = make(**given.get("parameters", {}))
    except TypeError as error:
        raise CannotTrain(f"A tier's parameters are wrong: {error}") from None
    return Tier(drops, [name for name in left if name not in drops], estimator)


def _matching_classes(names: list[str], classes: list[str]) -> list[str]:
    """Return the classes with these names, ignoring case, spaces and underscores."""

    def plain(name: object) -> str:
        return re.sub(r"[\s_]", "", str(name)).casefold()

    if unknown := [name for name in names if plain(name) not in map(plain, classes)]:
        raise CannotTrain(f"No class {unknown[0]!r} reaches its tier: {', '.join(classes)} do.")
    return [name for name in classes if plain(name) in map(plain, names)]


def _check_keys(table: dict[str, Any], *known: str) -> None:
    if unknown := sorted(table.keys() - known):
        raise CannotTrain(f"{unknown[0]!r} is not a setting here. These are: {', '.join(known)}.")
