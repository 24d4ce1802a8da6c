"""Run ONNX graphs."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ml.scores import Floats

# A larger batch falls out of the processor's cache.
_BATCH_TOKENS = 256


def has_gpu() -> bool:
    return "CUDAExecutionProvider" in onnxruntime.get_available_providers()


def session(graph: Path | bytes, *, gpu: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The cascade runs texts side by side, which is faster than threads within one.
    options.intra_op_num_threads = 1
    providers = ["CUDAExecutionProvider"] * gpu + ["CPUExecutionProvider"]
    return onnxruntime.InferenceSession(graph, options, providers)


def windowed_tokenizer(tokenizer_json: bytes, tokens: int) -> Tokenizer:
    """Return a tokenizer that cuts a long text into windows, which overlap a little."""
    tokenizer = Tokenizer.from_buffer(tokenizer_json)
    tokenizer.no_padding()
    tokenizer.enable_truncation(tokens, stride=tokens // 8)
    return tokenizer


class OnnxTextModel:
    """An ONNX graph that takes token ids, with its tokenizer."""

    def __init__(self, graph: Path | bytes, tokenizer: bytes, tokens: int, gpu: bool = False):
        self._session = session(graph, gpu=gpu)
        self._tokenizer = windowed_tokenizer(tokenizer, tokens)

    def predict(self, text: str) -> Floats:
        """Return a row of outputs for each window of the text."""
        first = self._tokenizer.encode(text)
        windows = [first, *first.overflowing]
        # One at a time: no padding is computed, and int8 scales never depend on a neighbour.
        return np.vstack([np.hstack(self._session.run(None, {"ids": [w.ids]})) for w in windows])

    def token_counts(self, texts: Sequence[str]) -> list[int]:
        """Return the length of each text's first window."""
        return list(map(len, self._tokenizer.encode_batch_fast(texts)))

    def predict_many(self, texts: Sequence[str]) -> tuple[Floats, np.ndarray]:
        """Return a row for each window of each text, and the index of the text that it is from.

        For a graph whose rows do not depend on their batch. Windows of one length run together, so
        that no padding is computed.
        """
        by_length = defaultdict(list)
        for owner, first in enumerate(self._tokenizer.encode_batch_fast(texts)):
            for window in (first, *first.overflowing):
                by_length[len(window)].append((owner, window.ids))
        rows: list[Floats] = []
        owners: list[int] = []
        for length, windows in by_length.items():
            size = max(_BATCH_TOKENS // length, 1)
            for start in range(0, len(windows), size):
                whose, ids = zip(*windows[start : start + size], strict=True)
                rows.append(self._session.run(None, {"ids": np.array(ids)})[0])
                owners += whose
        return np.vstack(rows), np.array(owners)
