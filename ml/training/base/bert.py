"""Fit the small BERT's adapter."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load, save
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import AutoModel

from ml.serving.encoders import Encoder
from ml.serving.runtime import windowed_tokenizer
from ml.training.base.examples import CHAT_LINES, Example, targets
from ml.training.base.network import LoraBert, masked_mean
from ml.training.trainer import DEVICE, fit

# Token ids, their targets, and which rows are chat lines.
Batch = tuple[Tensor, Tensor, Tensor]

_PADDING = -1
_BATCH_TOKENS = 2048
_BATCH_ROWS = 192
_LEARNING_RATE = 1.5e-3
_LOGIT_WEIGHT = 0.02
# Those that make the score, or make a case urgent, count most.
_CATEGORY_WEIGHTS = (1.0, 0.1, 0.15, 0.6, 0.2, 0.4, 0.8, 0.8, 1.0, 1.0)
# Holds the vector near the plain encoder's, so that it still says what a text is about.
_MEANING_WEIGHT = 1.2
# One row in this many is held so: the plain encoder costs as much to run as a step of training.
_MEANING_EVERY = 4


def fit_adapter(
    passes: Sequence[Sequence[Example]], encoder: Encoder, rng: random.Random, start: bytes = b""
) -> bytes:
    """Train on each list of examples in turn, and return the adapter as safetensors.

    `start` is an adapter to go on from.
    """
    torch.manual_seed(rng.getrandbits(32))
    folder = encoder.fetch()
    network = LoraBert(folder, layers=encoder.layers, rank=encoder.rank)
    if start:
        network.load_state_dict(load(start), strict=False)
    batches = [batch for examples in passes for batch in _batches(examples, folder, rng)]
    # At the same depth. The last layers keep little but the subject, and a rule needs more.
    plain = AutoModel.from_pretrained(
        folder, add_pooling_layer=False, num_hidden_layers=encoder.layers
    )
    plain.to(DEVICE).eval()
    weights = torch.tensor(_CATEGORY_WEIGHTS, device=DEVICE)

    def loss_of(batch: Batch) -> Tensor:
        ids, labels, is_chat = (tensor.to(DEVICE) for tensor in batch)
        ids, mask = ids.clamp(0), ids != _PADDING
        logits, vectors = (output.float() for output in network(ids, mask))
        held = slice(None, None, _MEANING_EVERY)
        with torch.no_grad():
            meant = masked_mean(plain(ids[held], mask[held]).last_hidden_state.float(), mask[held])
        # All vectors share most of their direction, which would hide the drift.
        shared = 0.8 * meant.mean(0)
        drift = 1 - cosine_similarity(vectors[held] - shared, meant - shared).mean()
        losses = binary_cross_entropy_with_logits(
            logits, labels.nan_to_num(), weight=weights * ~labels.isnan(), reduction="none"
        )
        # Cross-entropy hardly tells 1% from 0.1%, but that order is what ranks mild chat.
        gaps = (logits[:, 0] - labels[:, 0].logit(1e-4)).square()
        total: Tensor = losses.sum() + _LOGIT_WEIGHT * gaps[is_chat].sum()
        total = total + _MEANING_WEIGHT * drift * len(ids)
        # Between a mean and a sum: a batch of many short rows holds more labels, but easier ones.
        return total / math.sqrt(len(ids) * _BATCH_ROWS)

    with tqdm(total=len(batches), desc="adapter", mininterval=30) as progress:
        rate = _LEARNING_RATE / 2 if start else _LEARNING_RATE
        fit({network: rate}, batches, loss_of, lambda _: progress.update())
    return save({name: value.detach().half().cpu() for name, value in network.adapter().items()})


def _batches(examples: Sequence[Example], folder: str, rng: random.Random) -> list[Batch]:
    """Group rows of one length, so that almost no time goes on padding."""
    tokenizer = windowed_tokenizer(Path(folder, "tokenizer.json").read_bytes(), 128)
    ids = [encoding.ids for encoding in tokenizer.encode_batch([e.text for e in examples])]
    labels = torch.from_numpy(targets(examples))
    is_chat = torch.tensor([example.source == CHAT_LINES for example in examples])
    groups: list[list[int]] = [[]]
    for row in sorted(range(len(ids)), key=lambda row: (len(ids[row]), rng.random())):
        if len(groups[-1]) >= min(_BATCH_ROWS, _BATCH_TOKENS // len(ids[row])):
            groups.append([])
        groups[-1].append(row)
    rng.shuffle(groups)
    return [
        (
            pad_sequence([torch.tensor(ids[i]) for i in rows], True, _PADDING),
            labels[rows],
            is_chat[rows],
        )
        for rows in groups
    ]
