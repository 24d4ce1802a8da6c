import numpy as np
from scipy.special import expit

from ml.training.gate import compare, is_held_out

LABELS = np.arange(300) % 3 == 0


def scores(skill, seed):
    return expit(skill * (2 * LABELS - 1) + np.random.default_rng(seed).normal(size=len(LABELS)))


def test_a_clearly_better_model_passes_and_a_worse_one_does_not():
    weak, strong = scores(0.4, seed=1), scores(1.5, seed=2)

    assert compare(LABELS, weak, strong, 0.5).passed
    assert not compare(LABELS, strong, weak, 0.5).passed
    assert not compare(LABELS, strong, strong, 0.5).passed


def test_an_equally_good_model_seldom_passes_by_luck():
    outcomes = [compare(LABELS, scores(0.8, n), scores(0.8, n + 100), 0.5) for n in range(20)]

    assert sum(outcome.passed for outcome in outcomes) <= 3


def test_respellings_of_a_text_are_held_out_together():
    for word in ["idiot", "moron", "loser", "troll", "noob", "fool"]:
        assert is_held_out(f"you {word}") == is_held_out(f"YOU  {word.replace('o', '0')}!!")
