"""Find the words that drove a score."""

from scipy.special import expit

from ml.scores import Span
from ml.serving.cascade import Cascade
from ml.text.disguises import words

_PUNCTUATION = ".,;:!?\"'()[]…“”‘’"
_MIN_SCORE = 0.1
# Words are marked if they come this close to the worst one, in logits.
_LOGIT_MARGIN = 1.5


def highlights(cascade: Cascade, text: str) -> list[Span]:
    """Return [start, end) offsets, in code points, of words that are abusive on their own."""
    found = [(span, word.strip(_PUNCTUATION)) for span, word in words(text)]
    distinct = list({word for _, word in found if word})
    if not distinct:
        return []
    logits = cascade.quick.logits(*cascade.ngram_stage(distinct))
    driving = (expit(logits) >= _MIN_SCORE) & (logits >= logits.max() - _LOGIT_MARGIN)
    marked = {word for word, drives in zip(distinct, driving, strict=True) if drives}
    return [_trimmed(text, span) for span, word in found if word in marked]


def _trimmed(text: str, span: Span) -> Span:
    start, end = span
    word = text[start:end]
    return end - len(word.lstrip(_PUNCTUATION)), start + len(word.rstrip(_PUNCTUATION))
