"""The cascade: the n-gram stage clears what is plainly fine, and BERT scores the rest."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from ml.scores import ABUSE, CATEGORIES, THRESHOLD, Context, Floats, Result
from ml.serving.bert import Bert
from ml.serving.classifiers.classifier import LastStage
from ml.serving.head import Head, base_logit
from ml.serving.ngram_tiers import OUTPUTS, NgramTiers, category_chances
from ml.serving.rules import Rules
from ml.text.languages import detect
from ml.text.passages import LENGTH, own_sentences, passages

_SHORTEST_CLEARED = 60
# A passage this long, with an n-gram of this weight, has its worst sentence read alone too.
_DILUTES, _STRONG, _PLAINLY_BAD = 160, 6.0, 0.85
# Taken off BERT's logits. A likely threat is urgent, and most of the doubtful ones are game talk.
_DOUBT = np.array([name == "threat" for name in ABUSE], np.float32)
# Of one text. Ordinary prose seldom needs more; links and gibberish would take several times that.
_MOST_TOKENS = 18_000
# Each thread takes about this much text at a time.
_CHUNK_CHARACTERS = 12_000
_CHUNK_TEXTS = 256


@dataclass(frozen=True)
class Cascade:
    ngram_tiers: NgramTiers
    bert: Bert
    # The quick head reads the n-gram stage alone; the full one reads BERT too.
    quick: Head
    full: Head
    # A passage of full length is cleared without BERT if its quick score is below this.
    exit_threshold: float
    languages: tuple[str, ...] = ("en",)
    # The stage that a recipe adds. It gives the score, and the stages before it the categories.
    last: LastStage | None = None
    # No part of a version: they are learned apart, and attached to the live one.
    rules: Rules | None = None

    def score(
        self, texts: Sequence[str], contexts: Sequence[Context] = (), *, thorough: bool = False
    ) -> list[Result]:
        """Score each text. A thorough run clears nothing early."""
        # Repeats are scored once. Texts of like length go together, so that BERT can batch them.
        distinct = sorted(set(texts), key=len)
        scored = _in_chunks(
            lambda chunk: self._score_chunk(chunk, thorough), distinct, map(len, distinct)
        )
        by_text = dict(zip(distinct, scored, strict=True))
        results = [by_text[text] for text in texts]
        if not (last := self.last):
            return results
        rows = list(zip(results, texts, contexts or [Context()] * len(texts), strict=True))
        return _in_chunks(
            lambda chunk: last.revise(*map(list, zip(*chunk, strict=True))), rows, map(len, texts)
        )

    def both_stages(self, parts: Sequence[str]) -> tuple[csr_array, Floats]:
        """Return the n-gram features of cleaned passages, and both stages' outputs side by side."""
        features, ngram_logits = self.ngram_tiers.predict(parts)
        return features, np.hstack([ngram_logits, self.bert.predict(parts)])

    def worst_passages(self, text: str, count: int) -> list[str]:
        """Return this many of the text's passages: those that the n-gram stage suspects most."""
        parts = passages(text)
        if len(parts) <= count:
            return parts
        worst_first = np.argsort(-self.quick.logits(*self.ngram_tiers.predict(parts)), stable=True)
        return [parts[row] for row in worst_first[:count]]

    def remembering(self) -> Cascade:
        """Return the same model, with a BERT that remembers what it has read."""
        return replace(self, bert=self.bert.remembering)

    def chances(self, features: csr_array, outputs: Floats) -> Floats:
        """Return columns for the score, the base model's score, and each category.

        `outputs` are the n-gram stage's, or both stages'.
        """
        if outputs.shape[1] == len(OUTPUTS):
            head, abuse = self.quick, category_chances(outputs)
        else:
            head, abuse = self.full, expit(outputs[:, len(OUTPUTS) :][:, : len(ABUSE)] - _DOUBT)
        blended = head.blended(outputs)
        scores = expit([head.logits(features, outputs, blended), base_logit(blended)])
        return np.column_stack([*scores, abuse, expit(blended[:, -len(CATEGORIES) + len(ABUSE) :])])

    def _score_chunk(self, texts: Sequence[str], thorough: bool) -> list[Result]:
        by_text = [passages(text) for text in texts]
        sizes = np.array([len(parts) for parts in by_text])
        parts = [part for text in by_text for part in text]

        features, ngram_logits = self.ngram_tiers.predict(parts)
        chances = self.chances(features, ngram_logits)
        quick = chances[:, 0].copy()

        # The end of a long text is no cheaper to doubt than the rest of it.
        lengths = np.repeat([max(map(len, text)) for text in by_text], sizes)
        doubt = np.maximum(quick, chances[:, -1])
        needs_bert = (doubt >= self.exit_threshold * exit_factor(lengths)) | thorough
        broken = np.zeros((len(parts), len(self.rules.keys) if self.rules else 0))
        if self.rules:
            for row in np.flatnonzero(~needs_bert).tolist():
                needs_bert[row] = self.rules.need_bert(parts[row])
        ready = self.bert.ready
        if ready and self.exit_threshold and not thorough:
            needs_bert[self._over_budget(parts, sizes, np.where(needs_bert, doubt, -1))] = False
        if ready and needs_bert.any():
            rows = np.flatnonzero(needs_bert)
            outputs = np.hstack(
                [ngram_logits[rows], self.bert.predict([parts[row] for row in rows])]
            )
            chances[rows] = self.chances(features[rows], outputs)
            if self.rules:
                broken[rows] = self.rules.chances(outputs)

        long = np.flatnonzero(
            (chances[:, 0] < _PLAINLY_BAD) & [len(one) > _DILUTES for one in parts]
        )
        if ready and len(long):
            long = long[self.ngram_tiers.strongest(features[long]) >= _STRONG]
            for row, alone in self._buried({row: parts[row] for row in long.tolist()}).items():
                chances[row], needs_bert[row] = np.maximum(chances[row], alone), True

        table = np.column_stack([needs_bert, quick, chances, broken]).astype(float)
        worst = np.maximum.reduceat(table, sizes.cumsum() - sizes)
        # Among many passages one looks doubtful by chance. The power cancels that. It barely
        # moves a sure score, and has a limit, so padding does not hide abuse.
        worst **= np.minimum(np.sqrt(np.sqrt(sizes)), 1.5)[:, None]
        return [
            self._result(text, row, ready)
            for text, row in zip(texts, worst.round(5).tolist(), strict=True)
        ]

    def _over_budget(self, parts: list[str], sizes: np.ndarray, doubt: Floats) -> list[int]:
        """Return the least doubtful passages of each text that has too many tokens for BERT."""
        over: list[int] = []
        for end, size in zip(sizes.cumsum().tolist(), sizes.tolist(), strict=True):
            if size * LENGTH > _MOST_TOKENS:
                rows = end - size + np.argsort(-doubt[end - size : end], kind="stable")
                tokens = np.cumsum(self.bert.token_counts([parts[row] for row in rows]))
                over += rows[tokens > _MOST_TOKENS].tolist()
        return over

    def _buried(self, parts: dict[int, str]) -> dict[int, Floats]:
        """Return the chances of each passage's worst sentence, if that is plainly bad alone."""
        found = [(row, one) for row, part in parts.items() for one in own_sentences(part)]
        if not found:
            return {}
        quick = self.chances(*self.ngram_tiers.predict([one for _, one in found]))[:, 0]
        # In rising order, so that a passage's worst is the one that stays.
        if not (
            worst := dict(
                found[i] for i in quick.argsort(kind="stable").tolist() if quick[i] >= THRESHOLD
            )
        ):
            return {}
        alone = self.chances(*self.both_stages(list(worst.values())))
        return {row: own for row, own in zip(worst, alone, strict=True) if own[0] >= _PLAINLY_BAD}

    def _result(self, text: str, row: list[float], had_bert: bool) -> Result:
        (needed_bert, quick, score, base, *chances), language = row, detect(text)
        return Result(
            score=score,
            base=base,
            categories=dict(zip(CATEGORIES, chances, strict=False)),
            rules=dict(
                zip(self.rules.keys if self.rules else (), chances[len(CATEGORIES) :], strict=True)
            ),
            stages={"tiered": quick, "bert": score}
            if needed_bert and had_bert
            else {"tiered": quick},
            provisional=bool(needed_bert) and not had_bert,
            language=language,
            checked=language is None or language in self.languages,
        )


def exit_factor(lengths: np.ndarray) -> Floats:
    """Return the share of the exit threshold that applies to passages of these lengths.

    N-grams know less about a short passage, and BERT reads it sooner, so fewer are cleared.
    """
    factors: Floats = (lengths / LENGTH) ** 2 * (lengths >= _SHORTEST_CLEARED)
    return factors


def _in_chunks[Item](
    work: Callable[[list[Item]], list[Result]], items: list[Item], lengths: Iterable[int]
) -> list[Result]:
    """Do the work on all cores, a chunk of the items at a time."""
    chunks: list[list[Item]] = []
    room = 0
    for item, length in zip(items, lengths, strict=True):
        if room <= 0 or len(chunks[-1]) == _CHUNK_TEXTS:
            chunks.append([])
            room = _CHUNK_CHARACTERS
        chunks[-1].append(item)
        room -= length
    if len(chunks) <= 1:
        return work(items) if items else []
    # More threads than cores, as each spends some of its time waiting for the interpreter.
    with ThreadPoolExecutor(2 * (os.process_cpu_count() or 1)) as pool:
        return [result for chunk in pool.map(work, chunks) for result in chunk]
