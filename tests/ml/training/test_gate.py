import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from ml.training.community import gate
from ml.training.community.splits import Splitter

LABELS = np.arange(300) % 3 == 0
EVEN = np.ones(len(LABELS))


def scores(skill, seed):
    return expit(skill * (2 * LABELS - 1) + np.random.default_rng(seed).normal(size=len(LABELS)))


@pytest.mark.parametrize(
    "check",
    [gate.ranks_better, gate.is_as_well_calibrated, lambda t: gate.catches_as_much(t, 0.5)],
)
def test_a_clearly_better_model_passes_and_a_worse_one_does_not(check):
    weak, strong = scores(0.4, seed=1), scores(1.5, seed=2)

    assert check(gate.Comparison(LABELS, EVEN, weak, strong)).passed
    assert not check(gate.Comparison(LABELS, EVEN, strong, weak)).passed


def test_an_equally_good_model_seldom_passes_by_luck():
    comparisons = [
        gate.Comparison(LABELS, EVEN, scores(0.8, n), scores(0.8, n + 100)) for n in range(30)
    ]

    assert sum(gate.ranks_better(comparison).passed for comparison in comparisons) <= 6


def test_the_gates_auc_is_scikit_learns_with_weights_and_ties():
    weights, tied = np.random.default_rng(0).uniform(1, 50, len(LABELS)), scores(0.5, 1).round(1)

    reason = gate.ranks_better(gate.Comparison(LABELS, weights, tied, tied)).reason

    assert f"AUC {roc_auc_score(LABELS, tied, sample_weight=weights):.3f}" in reason


def test_a_label_that_only_trains_is_kept_from_a_text_that_gates():
    splitter = Splitter()
    splitter.add("you are the worst player on this whole server", "gate")

    assert splitter.choose("YOU are the w0rst player on this server!") == "gate"
    assert splitter.choose("you are the worst player on this server", trains_only=True) == "neither"
    assert {
        splitter.choose(f"word{'s' * n}x{chr(97 + n)}", trains_only=True) for n in range(26)
    } == {"training"}
