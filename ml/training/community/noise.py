"""Find runs of labels that a coin would explain better than all the other labels do."""

from collections.abc import Sequence

import numpy as np

from ml.scores import Floats

# No one label counts for more than this sure a prediction would make it.
_SUREST = 0.9
# The log-likelihood ratio that a run must reach. Honest labels reach it about once in e**12.
_EVIDENCE = 12
# Less for all of a labeller's labels, which is one test and not a search.
_EVIDENCE_ON_ALL = 3
_SHORTEST = 12


def noisy(labellers: Sequence[str], labels: np.ndarray, chances: Floats) -> np.ndarray:
    """Return which labels are in such a run, by a CUSUM test on each labeller's, in their order.

    `chances` are out-of-fold. So a rogue is found, and so is the hour when an account was stolen.
    """
    likelihood = np.where(labels, chances, 1 - chances).clip(1 - _SUREST, _SUREST)
    for_a_coin, found = np.log(0.5 / likelihood), np.zeros(len(labels), bool)
    whose = np.unique(labellers, return_inverse=True)[1]
    left = [np.flatnonzero(whose == one) for one in range(whose.max() + 1)]
    for rows in left:
        if len(rows) >= _SHORTEST and for_a_coin[rows].sum() >= _EVIDENCE_ON_ALL:
            found[rows] = True
    while left:
        rows = left.pop()
        totals = np.concatenate([[0], for_a_coin[rows].cumsum()])
        end = int((totals - np.minimum.accumulate(totals)).argmax())
        start = int(totals[: end + 1].argmin())
        if totals[end] - totals[start] >= _EVIDENCE and end - start >= _SHORTEST:
            found[rows[start:end]] = True
            left += [rows[:start], rows[end:]]
    return found
