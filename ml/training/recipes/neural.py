"""Train, export and calibrate an encoder with a head: all that the neural recipes share."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import softmax
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from ml.compiling.export import export, export_layers
from ml.serving.classifiers.context_features import ContextEncoding, encode
from ml.serving.classifiers.neural import CONTEXT_GRAPH, GRAPH, TOKENIZER, NeuralClassifier
from ml.serving.runtime import session, windowed_tokenizer
from ml.text.disguises import clean
from ml.training.calibration import fit_temperature_scaling
from ml.training.community.behaviour import unjudged_samples
from ml.training.dataset import CannotTrain, Sample
from ml.training.recipes import Job
from ml.training.trainer import DEVICE, fit

# Makes the layers that turn an encoder's states, of this width, into this many logits.
MakeHead = Callable[[int, int], nn.Module]
RowIndices = list[int]

_BATCH_SIZE = 32
_MIN_STEPS = 150
_HEAD_LEARNING_RATE = 1e-3
_CONTEXT_DROPOUT = 0.2
# Eight-bit weights may move a chance by this much on average.
_INT8_TOLERANCE = 0.05


@dataclass(frozen=True)
class ContextBranch:
    """Layers that read a text's context, and whose logits are added to the text's."""

    encoding: ContextEncoding
    # Builds the layers, given the head.
    make: Callable[[Any], nn.Module]


class EncoderWithHead(nn.Module):
    def __init__(self, encoder: PreTrainedModel, head: nn.Module) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def forward(self, ids: Tensor) -> Tensor:
        """Return logits for unpadded rows. The head gets (rows, width, tokens), without [CLS]."""
        states = self.encoder(input_ids=ids).last_hidden_state
        logits: Tensor = self.head(states[:, 1:].transpose(1, 2))
        return logits


def fine_tune(
    job: Job, make_head: MakeHead, branch: ContextBranch | None = None
) -> NeuralClassifier:
    """Train a head on a pretrained encoder, and the encoder too unless it is frozen."""
    name = job.options.encoder
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
        encoder = AutoModel.from_pretrained(
            name, trust_remote_code=False, attn_implementation="eager", dtype=torch.float32
        )
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise CannotTrain(f"The encoder {name} cannot be loaded: {reason}") from None
    encoder.requires_grad_(not job.options.frozen)
    # Most words are never seen, and updating their vectors would take most of each step.
    encoder.get_input_embeddings().requires_grad_(False)
    # Narrow encoders need larger steps.
    learning_rate = 3e-5 * (768 / encoder.config.hidden_size) ** 2
    return train_network(
        job, encoder, tokenizer, make_head, learning_rate=learning_rate, passes=2, branch=branch
    )


def train_network(
    job: Job,
    encoder: PreTrainedModel,
    tokenizer: Tokenizer,
    make_head: MakeHead,
    *,
    learning_rate: float,
    passes: int,
    branch: ContextBranch | None = None,
) -> NeuralClassifier:
    torch.manual_seed(job.options.seed)
    classes, tokens = job.data.classes, job.options.tokens
    samples, held_out = job.data.split()
    samples += unjudged_samples(job.data)
    tokenizer_json = tokenizer.to_str().encode()
    encoded = windowed_tokenizer(tokenizer_json, tokens).encode_batch(
        [clean(s.text) for s in samples]
    )
    ids = [encoding.ids for encoding in encoded]
    labels = torch.tensor([classes.index(sample.label) for sample in samples], device=DEVICE)
    weights = torch.tensor([float(sample.weight) for sample in samples], device=DEVICE)
    network = EncoderWithHead(encoder, make_head(encoder.config.hidden_size, len(classes)))
    if branch:
        layers = branch.make(network.head)
        features = torch.from_numpy(encode(branch.encoding, [sample.context for sample in samples]))

    def loss_of(step: list[RowIndices]) -> Tensor:
        batches = (torch.tensor([ids[row] for row in rows], device=DEVICE) for rows in step)
        logits = torch.cat([network(batch) for batch in batches])
        every = [row for rows in step for row in rows]
        if branch:
            # Some rows go without, so that the score of a text alone means something too.
            shown = torch.rand(len(every), 1) > _CONTEXT_DROPOUT
            logits = logits + layers((features[every] * shown).to(DEVICE))
        losses = nn.functional.cross_entropy(logits, labels[every], reduction="none")
        return (losses * weights[every]).mean()

    passes = job.options.passes or max(passes, _MIN_STEPS * _BATCH_SIZE // len(ids))
    rng = random.Random(job.options.seed)
    steps = [step for _ in range(passes) for step in _steps(ids, rng)]
    new = nn.ModuleList([network.head, *([layers] if branch else [])])
    learning_rates = {network.encoder: learning_rate, new: _HEAD_LEARNING_RATE}
    fit(learning_rates, steps, loss_of, lambda share: job.on_progress(0.9 * share))

    files = {GRAPH: _exported(network, ids[:50]), TOKENIZER: tokenizer_json}
    settings: dict[str, Any] = {"classes": classes, "flagged": job.data.flagged, "tokens": tokens}
    if branch:
        files[CONTEXT_GRAPH] = export_layers(layers, features[:20])
        settings["encoding"] = branch.encoding
    return _calibrated(NeuralClassifier(settings, files), held_out)


def _steps(ids: Sequence[Sequence[int]], rng: random.Random) -> list[list[RowIndices]]:
    """Shuffle the rows into steps, each a few groups of one length, so that none is padded."""
    by_length = defaultdict(list)
    for row in rng.sample(range(len(ids)), len(ids)):
        by_length[len(ids[row])].append(row)
    size = _BATCH_SIZE // 2
    groups = [rows[i : i + size] for rows in by_length.values() for i in range(0, len(rows), size)]
    steps: list[list[RowIndices]] = [[]]
    for group in rng.sample(groups, len(groups)):
        if sum(map(len, steps[-1])) >= _BATCH_SIZE:
            steps.append([])
        steps[-1].append(group)
    return steps


@torch.no_grad()
def _exported(network: EncoderWithHead, examples: Sequence[Sequence[int]]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        export(network, Path(folder), small_embeddings=True)
        graph = Path(folder, "int8.onnx").read_bytes()
    served = session(graph)
    gaps = [
        softmax(served.run(None, {"ids": [ids]})[0]) - softmax(network(torch.tensor([ids])).numpy())
        for ids in examples
    ]
    if np.abs(gaps).mean() > _INT8_TOLERANCE:
        raise CannotTrain("This encoder loses too much when its weights are cut to eight bits.")
    return graph


def _calibrated(neural: NeuralClassifier, held_out: list[Sample]) -> NeuralClassifier:
    neural.settings["calibration"] = fit_temperature_scaling(
        neural.logits(
            [sample.text for sample in held_out], [sample.context for sample in held_out]
        ),
        [neural.classes.index(sample.label) for sample in held_out],
        [sample.sampling_weight for sample in held_out],
        len(neural.classes),
    )
    return neural
