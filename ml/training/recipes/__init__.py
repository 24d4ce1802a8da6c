"""The ways to train. Each is the module of its name, and is imported only when it runs."""

from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ml.neural import NEEDS_THE_EXTRA, has_the_extra
from ml.progress import ProgressCallback, ignore_progress
from ml.serving.cascade import Cascade
from ml.serving.classifiers.classifier import Classifier
from ml.training.dataset import TEXTS_FOR_A_LANGUAGE, CannotTrain, Dataset

if TYPE_CHECKING:
    from ml.training.community.adapt import Trained

DEFAULT = "default"
RECIPES = {
    DEFAULT: "Adapt the base model. It takes seconds, and needs the fewest labels",
    "tiered": "A chain of scikit-learn classifiers on stemmed words",
    "bert": "Fine-tune an encoder",
    "bert-cnn": "An encoder with a convolution",
    "bert-2cnn": "An encoder with two convolutions",
    "bert-lstm-cnn": "An encoder with an LSTM, then a convolution",
    "bert-cnn-lstm": "An encoder with a convolution, then an LSTM",
    "social-bert": "An encoder, with the record of the author and the thread",
    "scratch": "A transformer and its tokenizer, trained from nothing",
}
ENCODERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)


def is_installed(recipe: str) -> bool:
    return recipe in (DEFAULT, "tiered") or has_the_extra()


@dataclass(frozen=True)
class Options:
    encoder: str = ENCODERS[0]
    frozen: bool = False
    # None leaves it to the recipe.
    passes: int | None = None
    tokens: int = 64
    seed: int = 0
    # The tiered recipe's configuration.
    tiers: dict[str, Any] | None = None


@dataclass(frozen=True)
class Job:
    base: Cascade
    data: Dataset
    options: Options = field(default_factory=Options)
    on_progress: ProgressCallback = ignore_progress


def options_of(recipe: str) -> set[str]:
    if "bert" in recipe:
        return {"encoder", "frozen", "passes", "tokens"}
    return {"scratch": {"passes", "tokens"}, "tiered": {"tiers"}}.get(recipe, set())


def reads_records(recipe: str) -> bool:
    return recipe in (DEFAULT, "social-bert")


def check_options(recipe: str, options: dict[str, Any]) -> None:
    if unused := sorted(options.keys() - options_of(recipe)):
        raise CannotTrain(f"The {recipe} recipe has no use for --{unused[0]}.")


def train(recipe: str, job: Job) -> Trained:
    # Pages read this module too, and should not load the training code.
    from ml.training.community.adapt import Trained

    if not is_installed(recipe):
        raise CannotTrain(NEEDS_THE_EXTRA)
    made: Trained | Classifier = import_module(f"{__name__}.{recipe.replace('-', '_')}").train(job)
    counts = job.data.languages()
    languages = [name for name, count in counts.items() if count >= TEXTS_FOR_A_LANGUAGE]
    if isinstance(made, Classifier):
        made.settings["keeps_threats"] = job.data.gated
        made = Trained(replace(job.base, last=made))
        languages += [name for name, _ in counts.most_common(1)] or ["en"]
    else:
        languages += job.base.languages
    return replace(made, cascade=replace(made.cascade, languages=tuple(sorted({*languages}))))
