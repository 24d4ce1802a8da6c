import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from ml.metrics import audit
from ml.metrics.agreement import krippendorff_alpha


def test_alpha_matches_krippendorffs_worked_example_for_two_observers():
    meg, owen = [0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]

    assert krippendorff_alpha(zip(meg, owen, strict=True)) == pytest.approx(0.095, abs=0.0005)


def test_alpha_leaves_out_lone_answers_and_needs_both_values():
    assert krippendorff_alpha([[True, True, True], [False, False], [True]]) == 1
    assert krippendorff_alpha([[True, True], [False]]) is None


@given(st.lists(st.booleans(), min_size=1), st.floats(0.001, 1))
def test_with_equal_chances_the_interval_is_the_exact_binomial_one(found, chance):
    estimate = audit.estimate(found, [chance] * len(found))

    assert (estimate.low, estimate.high) == pytest.approx(
        tuple(binomtest(sum(found), len(found)).proportion_ci())
    )


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40))
def test_the_share_that_is_drawn_is_the_share_that_was_set(scores):
    chances = audit.chances(scores, 0.02 * len(scores))

    assert chances.mean() == pytest.approx(0.02)
    assert chances.min() > 0


def test_the_interval_holds_the_truth_although_doubtful_comments_are_drawn_more():
    rng = np.random.default_rng(0)
    scores = rng.beta(0.3, 15, 50_000)
    abuse, chances = rng.random(len(scores)) < scores / 2, audit.chances(scores, 500)

    draws = [rng.random(len(scores)) < chances for _ in range(100)]
    estimates = [audit.estimate(abuse[drawn], chances[drawn]) for drawn in draws]

    assert sum(one.low <= abuse.mean() <= one.high for one in estimates) >= 90
