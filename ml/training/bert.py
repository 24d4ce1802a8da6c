"""Fit the small BERT's adapter."""

import random
from collections.abc import Sequence

import torch
from safetensors.torch import save
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm
from transformers import AutoTokenizer, get_linear_schedule_with_warmup

from ml.network import Network
from ml.training.examples import CHAT_LINES, Example, targets

_BATCH_TOKENS = 2048
_BATCH_ROWS = 192
_LEARNING_RATE = 1.5e-3
_LOGIT_WEIGHT = 0.03
# `toxic` makes the score; the other categories only explain it.
_CATEGORY_WEIGHTS = (1.0, 0.1, 0.2, 0.4, 0.2, 0.5)


def fit_adapter(
    passes: Sequence[Sequence[Example]], folder: str, *, layers: int, rank: int, rng: random.Random
) -> bytes:
    """Train on each list of examples in turn, and return the adapter as safetensors."""
    torch.manual_seed(rng.getrandbits(32))
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = Network(folder, layers=layers, rank=rank).to(device).train()
    batches = [batch for examples in passes for batch in _batches(examples, folder, rng)]
    optimizer = torch.optim.AdamW(network.adapter().values(), _LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 30, len(batches))
    weights = torch.tensor(_CATEGORY_WEIGHTS, device=device)

    progress = tqdm(batches, desc="adapter", mininterval=30)
    recent_loss = 0.0
    for batch in progress:
        ids, wanted, is_chat = (tensor.to(device) for tensor in batch)
        with torch.autocast(device, torch.bfloat16):
            logits, _ = network(ids, ids != 0)
        losses = binary_cross_entropy_with_logits(
            logits.float(), wanted.nan_to_num(), weight=weights * ~wanted.isnan(), reduction="none"
        )
        # Cross-entropy hardly tells 1% from 0.1%, but that order is what ranks mild chat.
        gaps = (logits[:, 0].float() - wanted[:, 0].logit(1e-4)).square()
        total = losses.sum() + _LOGIT_WEIGHT * gaps[is_chat].sum()
        # Between a mean and a sum: a batch of many short rows holds more labels, but easier ones.
        loss = total / (len(ids) * _BATCH_ROWS) ** 0.5
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.adapter().values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        recent_loss += (loss.item() - recent_loss) / 100
        progress.set_postfix(loss=recent_loss, refresh=False)
    return save({name: value.detach().half().cpu() for name, value in network.adapter().items()})


def _batches(
    examples: Sequence[Example], folder: str, rng: random.Random
) -> list[tuple[Tensor, Tensor, Tensor]]:
    """Group rows of one length, so that almost no time goes on padding."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    ids = tokenizer([e.text for e in examples], truncation=True, max_length=128)["input_ids"]
    wanted = torch.from_numpy(targets(examples))
    is_chat = torch.tensor([example.source == CHAT_LINES for example in examples])
    groups: list[list[int]] = [[]]
    for row in sorted(range(len(ids)), key=lambda row: (len(ids[row]), rng.random())):
        if len(groups[-1]) >= min(_BATCH_ROWS, _BATCH_TOKENS // len(ids[row])):
            groups.append([])
        groups[-1].append(row)
    rng.shuffle(groups)
    return [
        (pad_sequence([torch.tensor(ids[i]) for i in rows], True), wanted[rows], is_chat[rows])
        for rows in groups
    ]
