"""The last step of a stage: from its outputs to one calibrated logit."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ml.scores import OTHER_HARMS, SELF_HARM, Floats

# The columns of a blend. A threat has its own, as a veiled one need not sound abusive.
BLENDED = ("abuse", "threat", *OTHER_HARMS, SELF_HARM)
# An unlikely harm counts this many times as unlikely, or it would drown out how rude a text is.
_UNLIKELY = 4.0


@dataclass(frozen=True)
class Head:
    """A linear model on n-grams, the stages' outputs, and the base model's own logit.

    The default recipe retrains the weights and the bias. The blend stays the base model's.
    """

    ngram_weights: Floats
    stage_weights: Floats
    bias: Floats
    # Mixes the stages' logits into a calibrated one for each of BLENDED. The last row is the bias.
    blend: Floats

    def blended(self, outputs: Floats) -> Floats:
        # Here and below, not a matrix product: BLAS would round a row differently in another batch.
        products = outputs[:, None, : len(self.blend) - 1] * self.blend[:-1].T.copy()
        blended: Floats = products.sum(2) + self.blend[-1]
        return blended

    def inputs(self, outputs: Floats, blended: Floats | None = None) -> Floats:
        """Add the base model's logit to the outputs. Pass `blended` if it is known already."""
        blended = self.blended(outputs) if blended is None else blended
        return np.column_stack([outputs, base_logit(blended)])

    def logits(self, features: csr_array, outputs: Floats, blended: Floats | None = None) -> Floats:
        on_stages = (self.inputs(outputs, blended) * self.stage_weights).sum(1)
        logits: Floats = features @ self.ngram_weights + on_stages + self.bias
        return logits


def base_logit(blended: Floats) -> Floats:
    """Return the base model's logit: that of the likeliest reason for a removal."""
    harm = blended[:, 1:-1].max(1)
    logits: Floats = np.maximum(blended[:, 0], np.minimum(harm, _UNLIKELY * harm))
    return logits
