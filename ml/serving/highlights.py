"""Find the words that drove a score, by seeing how far it falls without each."""

import re

import numpy as np

from ml.scores import Floats, Span
from ml.serving.cascade import Cascade
from ml.text.disguises import words
from ml.text.passages import passages

_PUNCTUATION = ".,;:!?\"'()[]…“”‘’"
_SENTENCE_END = re.compile(r"[.!?…][\"')”’]*$")
# These bound the cost. The worst of the sentences that the n-gram stage suspects most is tried.
_WORDS_IN_A_SENTENCE = 24
_SENTENCES = 6
# A word is marked if the logit falls this far without it, and by this share of the largest fall.
_LEAST_FALL = 0.7
_SHARE_OF_LARGEST = 0.45


def highlights(cascade: Cascade, text: str) -> list[Span]:
    """Return [start, end) offsets, in code points, of the words that make the text look bad."""
    if not (sentences := _sentences(text)):
        return []

    def spelled(spans: list[Span]) -> str:
        return passages(" ".join(text[start:end] for start, end in spans))[0]

    if len(sentences) > _SENTENCES:
        suspicion = _logits(cascade, list(map(spelled, sentences)), quick=True)
        sentences = [sentences[row] for row in np.argsort(-suspicion)[:_SENTENCES]]
    whole = _logits(cascade, list(map(spelled, sentences)))
    worst = sentences[whole.argmax()]
    without_each = [spelled(worst[:place] + worst[place + 1 :]) for place in range(len(worst))]
    falls = whole.max() - _logits(cascade, without_each)
    is_marked = falls >= max(_SHARE_OF_LARGEST * falls.max(), min(_LEAST_FALL, falls.max()))
    marked = [
        _trimmed(text, span)
        for span, mark in zip(worst, is_marked & (falls > 0), strict=True)
        if mark
    ]
    return [(start, end) for start, end in marked if start < end]


def _sentences(text: str) -> list[list[Span]]:
    """Return the places of each sentence's words. A long sentence counts as several."""
    found: list[list[Span]] = []
    is_over = True
    for span, word in words(text):
        if is_over or len(found[-1]) == _WORDS_IN_A_SENTENCE:
            found.append([])
        found[-1].append(span)
        is_over = bool(_SENTENCE_END.search(word)) and len(found[-1]) > 2
    return found


def _logits(cascade: Cascade, parts: list[str], *, quick: bool = False) -> Floats:
    """Return each passage's logit for a removal or for self-harm, whichever is higher."""
    if quick or not cascade.bert.ready:
        head, (features, outputs) = cascade.quick, cascade.ngram_stage(parts)
    else:
        head, (features, outputs) = cascade.full, cascade.both_stages(parts)
    logits: Floats = np.maximum(head.logits(features, outputs), head.blended(outputs)[:, -1])
    return logits


def _trimmed(text: str, span: Span) -> Span:
    start, end = span
    word = text[start:end]
    return end - len(word.lstrip(_PUNCTUATION)), start + len(word.rstrip(_PUNCTUATION))
