"""The peer at its best: unitary/toxic-bert in torch, in batches sorted by length, on all cores.

Usage: python -m benchmarks.detoxify FILE
"""

import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from moderation.files.tables import read_rows

NAME = "unitary/toxic-bert"
# Batches by tokens and not by rows: large ones of long texts fall out of the processor's cache.
BATCH_TOKENS = 1024


class Detoxify:
    def __init__(self):
        self.tokenizer = AutoTokenizer.from_pretrained(NAME)
        self.model = AutoModelForSequenceClassification.from_pretrained(NAME).eval()

    @torch.inference_mode()
    def score(self, texts):
        ids = self.tokenizer(texts, truncation=True)["input_ids"]
        left = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        scores = np.zeros(len(ids))
        while left:
            size = BATCH_TOKENS // len(ids[left[0]])
            rows, left = left[:size], left[size:]
            batch = self.tokenizer.pad({"input_ids": [ids[r] for r in rows]}, return_tensors="pt")
            scores[rows] = self.model(**batch).logits[:, 0].float().sigmoid().numpy()
        return scores


if __name__ == "__main__":
    print(*Detoxify().score([row["text"] for _, row in read_rows(Path(sys.argv[1]))]), sep="\n")
