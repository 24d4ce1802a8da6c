"""Active learning: choose the texts whose labels a model would gain most from."""

from collections.abc import Sequence

import numpy as np

from ml.serving.cascade import Cascade
from ml.text import ngrams
from ml.text.passages import passages
from ml.training.community.gate import scores_of

_PICKS_PER_ROUND = 5


def select_for_labelling(
    model: Cascade, pool: Sequence[str], known: Sequence[str], count: int
) -> list[str]:
    """Pick texts that the model is unsure of, with wording that is common and not yet labelled.

    Each pick makes its own wording less of a novelty, so that the next differs from it.
    """
    openings = {passages(text)[0]: text for text in pool}
    labelled = [passages(text)[0] for text in known]
    for opening in labelled:
        openings.pop(opening, None)
    if not (texts := list(openings.values())):
        return []
    scores = scores_of(model, texts)
    # Leans to the low side: what the model misses teaches more than what it half suspects.
    uncertainty = scores * (1 - scores) ** 3
    squares = ngrams.features([*openings, *labelled], model.ngram_tiers.idf).power(2)
    candidates, covered = squares[: len(texts)], squares[len(texts) :].sum(0)
    common = np.log(np.bincount(candidates.indices, minlength=ngrams.WIDTH).clip(1.5))
    chosen: list[int] = []
    while left := min(count, len(texts)) - len(chosen):
        utility = uncertainty * (candidates @ (common / (0.1 + covered)).astype(np.float32))
        utility[chosen] = -1
        for _ in range(min(left, _PICKS_PER_ROUND)):
            chosen.append(int(utility.argmax()))
            row = candidates[[chosen[-1]]]
            covered[row.indices] += row.data
            utility[chosen[-1]] = -1
    return [texts[row] for row in chosen]
