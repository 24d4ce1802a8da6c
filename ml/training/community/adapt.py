"""The default recipe: move the base model's two heads, and its exit, towards a community's labels.

The stages stay as they are. So a run takes seconds, all communities share one BERT, and where
the labels say nothing the new model behaves as the base does.
"""

import os
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import expit

from ml.progress import ProgressCallback
from ml.scores import Floats
from ml.serving.cascade import Cascade, exit_factor
from ml.serving.ngram_tiers import OUTPUTS
from ml.text.ngrams import WIDTH
from ml.training.community.behaviour import BACKGROUND_WEIGHT, REMOVE, safety_examples
from ml.training.community.heads import FOLDS, TrainingSet, adapt_head
from ml.training.community.noise import noisy
from ml.training.dataset import Dataset

_PASSAGES_PER_TEXT = 3
_CHUNK = 500
# Each fit without the noise that the last one found makes the rest of it plainer.
_MOST_FITS = 3


@dataclass(frozen=True)
class Trained:
    cascade: Cascade
    # Each sample's out-of-fold score. Empty for a recipe that does not cross-validate.
    out_of_fold: Floats = field(default_factory=lambda: np.empty(0))
    # The indices of the samples that were left out as noise.
    set_aside: Sequence[int] = ()


def adapt(
    base: Cascade,
    dataset: Dataset,
    on_progress: ProgressCallback,
) -> Trained:
    """Fit both heads and the exit to the samples, but for runs of them that are noise.

    The background, ordinary comments that nobody judged, is held near the base's scores.
    """
    samples, background = dataset.samples, dataset.background
    texts = [sample.text for sample in samples]
    safety_texts = [sample.text for sample in safety_examples()]
    by_text = [
        base.worst_passages(text, _PASSAGES_PER_TEXT)
        for text in [*texts, *background, *safety_texts]
    ]
    owners = np.repeat(np.arange(len(by_text)), [len(parts) for parts in by_text])
    parts = [part for text in by_text for part in text]
    ngrams, stages, chances = _run_stages(base, parts, lambda share: on_progress(0.6 * share))
    used = _drop_unused_columns(ngrams)

    labelled = owners < len(texts)
    targets, sampling_weight = chances.astype(float), np.zeros(len(parts))
    given = np.array([(s.label == REMOVE, s.sampling_weight, s.weight) for s in samples])
    targets[labelled], sampling_weight[labelled], weights = given[owners[labelled]].T
    # A removal is blamed on its passages in proportion to how bad they look.
    blame = np.where(targets == 1, chances + 0.05, 1)
    shares = blame / np.bincount(owners, blame)[owners]
    is_main = shares >= 0.5
    shares[labelled] *= weights
    shares[~labelled & (owners < len(texts) + len(background))] *= BACKGROUND_WEIGHT
    shares[owners >= len(texts) + len(background)] *= dataset.safety_weight
    # Repeats of a text share a fold, or cross-validation would reward memorising.
    folds = np.array([zlib.crc32(text[0].encode()) % FOLDS for text in by_text])[owners]
    starts = np.searchsorted(owners, np.arange(len(by_text)))

    is_noise = np.zeros(len(by_text), bool)
    for fits_left in reversed(range(_MOST_FITS)):
        data = TrainingSet(ngrams, targets, shares * ~is_noise[owners], folds, sampling_weight)
        full, logits = adapt_head(base.full, data, used, stages)
        out_of_fold = np.maximum.reduceat(expit(logits), starts)[: len(texts)]
        found = noisy([sample.labeller for sample in samples], given[:, 0] == 1, out_of_fold)
        if not fits_left or not (found & ~is_noise[: len(texts)]).any():
            break
        is_noise[: len(texts)] = found
    on_progress(0.8)

    quick, quick_logits = adapt_head(base.quick, data, used, stages[:, : len(OUTPUTS)])
    # The exit may not clear what this community removes.
    factors = exit_factor(np.array([len(part) for part in parts]))
    clearable = (factors > 0) & (targets == 1) & is_main & ~is_noise[owners]
    removed = expit(quick_logits[clearable]) / factors[clearable]
    lowest = float(np.quantile(removed, 0.005, method="lower")) if len(removed) else 1
    adapted = replace(base, quick=quick, full=full, exit_threshold=min(base.exit_threshold, lowest))
    return Trained(adapted, out_of_fold, np.flatnonzero(is_noise).tolist())


def _run_stages(
    base: Cascade, parts: list[str], on_progress: ProgressCallback
) -> tuple[csr_array, Floats, Floats]:
    """Return each passage's n-grams, the outputs of both stages, and its score."""

    def run(start: int) -> tuple[csr_array, Floats, Floats]:
        chunk = parts[start : start + _CHUNK]
        ngrams, stages = base.both_stages(chunk)
        # A copy, as the matrix holds on to the room that its repeated n-grams took.
        return ngrams.copy(), stages, expit(base.full.logits(ngrams, stages))

    chunks = []
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        for chunk in pool.map(run, range(0, len(parts), _CHUNK)):
            chunks.append(chunk)
            on_progress(min(len(chunks) * _CHUNK / len(parts), 1))
    ngrams, stages, chances = zip(*chunks, strict=True)
    return vstack(ngrams), np.vstack(stages), np.concatenate(chances)


def _drop_unused_columns(ngrams: csr_array) -> np.ndarray:
    """Narrow the matrix in place, and return the n-gram of each column that is left."""
    is_used = np.zeros(WIDTH, bool)
    is_used[ngrams.indices] = True
    ngrams.indices = (is_used.cumsum(dtype=np.int32) - 1)[ngrams.indices]
    ngrams.resize(ngrams.shape[0], is_used.sum())
    return np.flatnonzero(is_used)
