"""A chain of classifiers, each of which drops some classes and passes the rest on (Slama 2017)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ml.scores import Floats
from ml.serving.classifiers.terms import Analyzer, TermFeatures, numeric_features, tf_idf
from ml.serving.classifiers.tiered import (
    TieredClassifier,
    pack_features,
    tier_logits,
    unpack_features,
)
from ml.serving.runtime import session
from ml.training.calibration import fit_temperature_scaling
from ml.training.community.behaviour import unjudged_samples
from ml.training.dataset import CannotTrain, Sample
from ml.training.recipes import Job
from ml.training.recipes.chain import Chain, Tier, read_chain

_MAX_TERMS = 20_000
# Who is spoken to, and whether a thing is denied, tell abuse from talk about it.
_STOP_WORDS = ENGLISH_STOP_WORDS - {"you", "your", "yourself", "i", "no", "not", "never", "will"}


def train(job: Job) -> TieredClassifier:
    chain = read_chain(job.options.tiers or {}, job.data)
    fitted, held_out = job.data.split()
    samples = [*fitted, *unjudged_samples(job.data), *held_out]
    is_held_out = np.arange(len(samples)) >= len(samples) - len(held_out)
    files = pack_features(_fit_features(samples[: len(samples) - len(held_out)], chain))
    # Read back, so that the tiers learn from exactly what they will be served.
    features = unpack_features(files)
    rows = np.array([features.transform(sample.text, sample.context) for sample in samples])

    tiers = []
    for number, tier in enumerate(chain.tiers, 1):
        job.on_progress(number / (len(chain.tiers) + 1))
        file = f"tier-{number}.onnx"
        files[file], settings = _fit_tier(tier, samples, rows, is_held_out)
        tiers.append({"file": file, **settings})
    has_numbers = any(
        not np.isnan(numeric_features("", sample.context)[1:]).all() for sample in fitted
    )
    about = {"classes": job.data.classes, "flagged": job.data.flagged, "tiers": tiers}
    return TieredClassifier({**about, "reads_context": chain.parent or has_numbers}, files)


def _fit_features(samples: Sequence[Sample], chain: Chain) -> TermFeatures:
    analyzer = Analyzer(_STOP_WORDS, chain.ngrams, chain.parent)
    texts = [analyzer.terms(sample.text, sample.context) for sample in samples]
    document_counts = Counter(term for terms in texts for term in dict.fromkeys(terms))
    common = {term: count for term, count in document_counts.most_common(_MAX_TERMS) if count > 1}
    if len(common) < 2:
        raise CannotTrain("Too few words occur twice for the tiered recipe to learn from.")
    vocabulary = {term: column for column, term in enumerate(common)}
    idf = 1 + np.log(len(texts) / np.array(list(common.values())))

    columns, weights = zip(*(tf_idf(terms, vocabulary, idf) for terms in texts), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    parts = (np.concatenate(weights, dtype=np.float32), np.concatenate(columns).astype(int), starts)
    matrix = csr_array(parts, (len(texts), len(vocabulary)))
    svd = TruncatedSVD(min(chain.components, *matrix.shape), random_state=0).fit(matrix)
    known = np.ma.masked_invalid(
        [numeric_features(sample.text, sample.context) for sample in samples]
    )
    return TermFeatures(
        analyzer, vocabulary, idf, svd.components_.T, np.ma.median(known, 0).filled(0)
    )


def _fit_tier(
    tier: Tier, samples: Sequence[Sample], rows: Floats, is_held_out: np.ndarray
) -> tuple[bytes, dict[str, Any]]:
    """Fit and calibrate a tier on the classes that reach it. Return its graph and settings."""
    indices = {name: len(tier.drops) for name in tier.passes}
    indices |= {name: index for index, name in enumerate(tier.drops)}
    labels = np.array([indices.get(sample.label, -1) for sample in samples])
    weights, sampling_weight = np.array(
        [(sample.weight, sample.sampling_weight) for sample in samples]
    ).T
    fitted, held_out = (labels >= 0) & ~is_held_out, (labels >= 0) & is_held_out
    try:
        estimator = tier.estimator.fit(rows[fitted], labels[fitted], sample_weight=weights[fitted])
    except ValueError as error:
        raise CannotTrain(f"A tier cannot be fitted: {error}") from None

    shape = [("features", FloatTensorType([1, rows.shape[1]]))]
    graph = to_onnx(estimator, initial_types=shape, options={"zipmap": False}).SerializeToString()
    served, prior = session(graph), np.bincount(labels[fitted]) / fitted.sum()
    logits = np.array([tier_logits(served, row) for row in rows[held_out]])
    calibration = fit_temperature_scaling(
        logits, labels[held_out].tolist(), sampling_weight[held_out], len(prior)
    )
    return graph, {"drops": tier.drops, "usual": prior.tolist(), "calibration": calibration}
