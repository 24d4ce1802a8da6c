"""Look for evidence that a community's labels have made a model worse than its base."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import mannwhitneyu

from ml.scores import Floats
from ml.serving.cascade import Cascade
from ml.training.community.adapt import Trained
from ml.training.community.behaviour import REMOVE, pass_rates
from ml.training.community.gate import Check, Comparison, ranks_no_worse, scores_of
from ml.training.dataset import Sample

_MAX_PASS_RATE_DROP = 0.2
_CHANCE_OF_NOISE = 0.05
_MOST_LOST = 0.2
_SURE = 0.8
_FEWEST_SURE = 8
_NO_PATTERN = Check(False, "The labels show no pattern yet: they might as well be random.")


def checks(
    base: Cascade, trained: Trained, samples: Sequence[Sample], traffic: Sequence[str]
) -> list[Check]:
    """Check a model of the default recipe. `traffic` is a community's recent comments."""
    used = np.delete(np.arange(len(samples)), trained.set_aside).tolist()
    if not used:
        return [_NO_PATTERN]
    labels, weights = np.array([(s.label == REMOVE, s.sampling_weight) for s in samples])[used].T
    before = scores_of(base, [samples[row].text for row in used])
    on_labels = Comparison(labels == 1, weights, before, trained.out_of_fold[used])
    return [
        # A context head is there only if it has found a pattern.
        *([] if trained.cascade.last else [follows_a_pattern(on_labels)]),
        ranks_no_worse(on_labels),
        agrees_on_traffic(scores_of(base, traffic), scores_of(trained.cascade, traffic)),
        keeps_behaviour(base, trained.cascade),
    ]


def follows_a_pattern(comparison: Comparison) -> Check:
    """Check that either model tells removals from the rest better than chance would."""
    labels = comparison.labels
    if labels.all() or any(
        mannwhitneyu(scores[labels], scores[~labels], alternative="greater").pvalue
        < _CHANCE_OF_NOISE
        for scores in (comparison.rival, comparison.candidate)
        if labels.any()
    ):
        return Check(True, "The labels follow a pattern.")
    return _NO_PATTERN


def agrees_on_traffic(base: Floats, candidate: Floats) -> Check:
    """Check that what the base model is sure of still ranks above ordinary talk."""
    bad, fine = candidate[base >= _SURE], candidate[base <= 1 - _SURE]
    # Against the median, as the labels may rightly have raised a good part of that talk.
    if min(len(bad), len(fine)) >= _FEWEST_SURE and (
        (lost := np.mean(bad <= np.median(fine))) > _MOST_LOST
    ):
        return Check(
            False, f"On recent comments it ranks {lost:.0%} of plain abuse below ordinary talk."
        )
    return Check(True, "On recent comments it agrees with the base model about the plain cases.")


def keeps_behaviour(base: Cascade, candidate: Cascade) -> Check:
    """Check that no pass rate in the behavioural tests is far below the base model's."""
    # Against the base model, so that small losses cannot add up over versions.
    before, after = pass_rates(base), pass_rates(candidate)
    lost = [
        f"{name} ({before[name]:.0%} → {share:.0%} right)"
        for name, share in after.items()
        if before[name] - share > _MAX_PASS_RATE_DROP
    ]
    if lost:
        return Check(False, f"It has become much worse at {' and '.join(lost)}.")
    return Check(True, f"It still handles {', '.join(after)}.")
