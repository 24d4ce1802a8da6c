"""Run the small BERT in ONNX Runtime."""

import hashlib
import json
import logging
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from tokenizers import Tokenizer

from ml.scores import Floats
from ml.serving.encoders import Encoder, compiled_folder, is_compiled
from ml.serving.runtime import OnnxTextModel, has_gpu

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 30
_LONGEST_RETRY_SECONDS = 900
# About 30 MB.
_REMEMBERED = 16_000


class BertUnavailable(Exception):
    """The encoder could not be downloaded or compiled."""


class Bert:
    def __init__(self, encoder: Encoder, adapter: bytes) -> None:
        self.encoder = encoder
        self.adapter = adapter
        self.failed = False
        self.sha256 = hashlib.sha256(adapter).hexdigest()
        self._folder = compiled_folder(self.sha256)
        self._lock = threading.Lock()
        self._runtime: OnnxTextModel | None = None
        self._is_whole = False
        self._preparer: threading.Thread | None = None

    @property
    def ready(self) -> bool:
        """Whether it is compiled. A damaged file is as good as none, so it is compiled again."""
        self._is_whole = self._is_whole or is_compiled(self._folder)
        return self._is_whole

    @cached_property
    def remembering(self) -> Bert:
        """The same model, for work that reads the same texts again and again."""
        return _RememberingBert(self)

    def vocabulary(self) -> list[str]:
        """Return the tokenizer's tokens, the commonest words first."""
        ids = Tokenizer.from_file(str(self._folder / "tokenizer.json")).get_vocab()
        return sorted(ids, key=ids.__getitem__)

    def prepare(self) -> None:
        """Download and compile the model, unless this machine has done so."""
        if self.ready:
            return
        logger.info("Preparing BERT (%s). This happens once.", self.encoder.name)
        command = ["-m", "ml.compiling", str(self._folder), json.dumps(asdict(self.encoder))]
        done = subprocess.run(
            [sys.executable, "-P", *command], input=self.adapter, capture_output=True, check=False
        )
        self.failed = done.returncode != 0
        if self.failed:
            raise BertUnavailable(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])

    def prepare_in_background(self) -> None:
        with self._lock:
            if not self.ready and not (self._preparer and self._preparer.is_alive()):
                self._preparer = threading.Thread(target=self._prepare_until_ready, daemon=True)
                self._preparer.start()

    def predict(self, passages: Sequence[str]) -> Floats:
        """Return a row for each passage, from its most toxic window: logits, then a vector."""
        windows, owners = self._loaded().predict_many(passages)
        # Most toxic first, so that np.unique finds that one of each passage's windows.
        order = np.argsort(-windows[:, 0], kind="stable")
        return windows[order[np.unique(owners[order], return_index=True)[1]]]

    def token_counts(self, passages: Sequence[str]) -> list[int]:
        return self._loaded().token_counts(passages)

    def _loaded(self) -> OnnxTextModel:
        with self._lock:
            if not self._runtime:
                # It may have been a long time since it was looked at.
                self._is_whole = is_compiled(self._folder)
                if not self._is_whole:
                    raise BertUnavailable("The compiled model is missing or damaged.")
                self._runtime = _load(self._folder)
            return self._runtime

    def _prepare_until_ready(self) -> None:
        wait = _RETRY_SECONDS
        while not self.ready:
            try:
                self.prepare()
            except BertUnavailable as error:
                logger.warning("BERT cannot be had; trying again in %d s: %s", wait, error)
                time.sleep(wait)
                wait = min(2 * wait, _LONGEST_RETRY_SECONDS)


class _RememberingBert(Bert):
    def __init__(self, bert: Bert) -> None:
        super().__init__(bert.encoder, bert.adapter)
        self._bert = bert
        # By hash, so that no text outlives its erasure here.
        self._rows: LRUCache[int, Floats] = LRUCache(_REMEMBERED)

    def predict(self, passages: Sequence[str]) -> Floats:
        with self._lock:
            rows = {one: self._rows[hash(one)] for one in passages if hash(one) in self._rows}
        if new := list(set(passages) - rows.keys()):
            rows |= zip(new, map(np.copy, self._bert.predict(new)), strict=True)
            with self._lock:
                self._rows.update((hash(one), rows[one]) for one in new)
        return np.array([rows[one] for one in passages])

    def token_counts(self, passages: Sequence[str]) -> list[int]:
        return self._bert.token_counts(passages)


def _load(folder: Path) -> OnnxTextModel:
    return OnnxTextModel(
        folder / "bert.onnx", (folder / "tokenizer.json").read_bytes(), 512, gpu=has_gpu()
    )
