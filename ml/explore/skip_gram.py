"""Word vectors by skip-gram with negative sampling: word2vec, and with subwords fastText."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ml.scores import Floats

_WIDTH, _WINDOW, _NEGATIVES, _PASSES = 100, 5, 5, 10
_BUCKETS = 100_000
_BATCH, _FEWEST_STEPS, _MOST_STEPS = 512, 200, 3000
_LONGEST_WORD = 20


def fit_skip_gram(
    texts: Sequence[Sequence[str]], *, subwords: bool
) -> Callable[[Sequence[Sequence[str]]], Floats]:
    """Return a function that gives each text the mean of its words' unit vectors."""
    counts = Counter(word for text in texts for word in text)
    ids = {word: id for id, word in enumerate(counts)}

    def parts(word: str) -> list[int]:
        marked = f"<{word[:_LONGEST_WORD]}>" if subwords else ""
        pieces = [marked[at : at + n] for n in range(3, 7) for at in range(len(marked) - n + 1)]
        hashed = [len(ids) + zlib.crc32(piece.encode()) % _BUCKETS for piece in pieces]
        return [ids[word], *hashed] if word in ids else hashed

    def vectors(bags: Sequence[list[int]]) -> Tensor:
        starts = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        found: Tensor = words(
            torch.tensor([id for bag in bags for id in bag], dtype=torch.long), starts
        )
        return found

    torch.manual_seed(0)
    words = nn.EmbeddingBag(len(ids) + _BUCKETS * subwords, _WIDTH, sparse=True)
    contexts = nn.Embedding(len(ids), _WIDTH, sparse=True)
    nn.init.uniform_(words.weight, -1 / _WIDTH, 1 / _WIDTH)
    nn.init.zeros_(contexts.weight)
    optimizer = torch.optim.SparseAdam([words.weight, contexts.weight], lr=0.01)

    flat = torch.tensor([ids[word] for text in texts for word in text])
    owners = torch.arange(len(texts)).repeat_interleave(torch.tensor(list(map(len, texts))))
    gaps = range(1, _WINDOW + 1)
    pairs = torch.cat(
        [torch.stack([flat[:-n], flat[n:]], 1)[owners[:-n] == owners[n:]] for n in gaps]
    )
    pairs = torch.cat([pairs, pairs.flip(1)])
    bags, noise = list(map(parts, ids)), torch.tensor(list(counts.values())) ** 0.75
    signs = torch.tensor([1.0] + [-1.0] * _NEGATIVES)
    steps = np.clip(_PASSES * len(pairs) // _BATCH, _FEWEST_STEPS, _MOST_STEPS)
    for _ in range(steps if len(pairs) else 0):
        centres, near = pairs[torch.randint(len(pairs), (_BATCH,))].T
        far = torch.multinomial(noise, _BATCH * _NEGATIVES, replacement=True).view(_BATCH, -1)
        others = contexts(torch.column_stack([near, far]))
        logits = (others * vectors([bags[id] for id in centres.tolist()])[:, None]).sum(2)
        optimizer.zero_grad()
        torch.autograd.backward(-nn.functional.logsigmoid(signs * logits).sum())
        optimizer.step()  # type: ignore[no-untyped-call]

    @torch.no_grad()
    def mean_vectors(some: Sequence[Sequence[str]]) -> Floats:
        units = nn.functional.normalize(vectors([parts(word) for text in some for word in text]))
        return torch.stack(
            [one.mean(0) for one in torch.split(units, list(map(len, some)))]
        ).numpy()

    return mean_vectors
