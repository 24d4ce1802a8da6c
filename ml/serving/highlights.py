"""Find the words that drove a score, by scoring each alone among the function words."""

import re

import numpy as np

from ml.scores import Floats, Span
from ml.serving.cascade import Cascade
from ml.text.disguises import words
from ml.text.passages import passages

_PUNCTUATION = ".,;:!?\"'()[]…“”‘’"
_SENTENCE_END = re.compile(r"[.!?…][\"')”’]*$")
# These hold a sentence together, and are never marked. The empty one is what punctuation leaves.
_FUNCTION_WORD = re.compile(
    "|i|me|my|you|your|he|she|it|we|they|him|her|them"
    "|a|an|the|and|or|to|of|in|on|at|is|are|am|will|which|that|this",
    re.IGNORECASE,
)
# These bound the cost. The worst of the sentences that the n-gram stage suspects most is tried.
_WORDS_IN_A_SENTENCE = 24
_SENTENCES = 6
# A word is marked if it moves the logit this far, and by this share of the most that any does.
_LEAST_EFFECT = 0.7
_SHARE_OF_LARGEST = 0.6


def highlights(cascade: Cascade, text: str) -> list[Span]:
    """Return [start, end) offsets, in code points, of the words that make the text look bad."""
    if not (sentences := _sentences(text)):
        return []

    def spelled(spans: list[Span]) -> str:
        return passages(" ".join(text[start:end] for start, end in spans))[0]

    if len(sentences) > _SENTENCES:
        suspicion = _logits(cascade, list(map(spelled, sentences)), quick=True)
        sentences = [sentences[row] for row in np.argsort(-suspicion)[:_SENTENCES]]
    worst = sentences[0]
    if len(sentences) > 1:
        worst = sentences[_logits(cascade, list(map(spelled, sentences))).argmax()]
    trimmed = {span: _trimmed(text, span) for span in worst}
    tried = [span for span in worst if not _FUNCTION_WORD.fullmatch(text, *trimmed[span])]
    if not tried:
        return []
    # Each is tried alone and not left out, as words can stand in for each other.
    alone = [[span for span in worst if span == one or span not in tried] for one in [*tried, None]]
    logits = _logits(cascade, list(map(spelled, alone)))
    effects = logits[:-1] - logits[-1]
    least = max(_SHARE_OF_LARGEST * effects.max(), min(_LEAST_EFFECT, effects.max()))
    return [trimmed[one] for one, effect in zip(tried, effects, strict=True) if effect >= least > 0]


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
        head, (features, outputs) = cascade.quick, cascade.ngram_tiers.predict(parts)
    else:
        head, (features, outputs) = cascade.full, cascade.both_stages(parts)
    logits: Floats = np.maximum(head.logits(features, outputs), head.blended(outputs)[:, -1])
    return logits


def _trimmed(text: str, span: Span) -> Span:
    start, end = span
    word = text[start:end]
    return end - len(word.lstrip(_PUNCTUATION)), start + len(word.rstrip(_PUNCTUATION))
