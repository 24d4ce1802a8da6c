"""Soft labels from toxic-bert, for text whose own labels do not cover plain rudeness."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import trange
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ml.scores import ABUSE, Floats
from ml.training.trainer import DEVICE, HAS_BFLOAT16

TEACHER = "unitary/toxic-bert"
_BATCH = 64


def soft_labels(texts: Sequence[str], cache: Path) -> Floats:
    """Return the teacher's chance of each category of abuse. Its outputs are in our order."""
    saved = cache / f"teacher-{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}.npy"
    if not saved.exists():
        np.save(saved, _predict(texts))
    chances: Floats = np.load(saved)
    return chances


@torch.inference_mode()
def _predict(texts: Sequence[str]) -> Floats:
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    dtype = torch.bfloat16 if HAS_BFLOAT16 else torch.float32
    model = AutoModelForSequenceClassification.from_pretrained(TEACHER, dtype=dtype).to(DEVICE)
    ids = tokenizer(list(texts), truncation=True, max_length=96)["input_ids"]
    order = np.argsort([len(row) for row in ids], kind="stable")
    chances = np.zeros((len(texts), len(ABUSE)), np.float32)
    for start in trange(0, len(texts), _BATCH, desc="teacher", mininterval=10):
        rows = order[start : start + _BATCH]
        batch = tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
        chances[rows] = model(**batch.to(DEVICE)).logits.float().sigmoid().cpu().numpy()
    return chances
