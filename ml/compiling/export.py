"""Export a torch network to ONNX, and check that it still gives the same answers."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from ml.serving.runtime import session

_TOLERANCE = 0.005


class BadExport(ValueError):
    """The ONNX graph's outputs differ from the torch network's."""


def export(network: torch.nn.Module, folder: Path, *, small_embeddings: bool) -> None:
    """Write float32.onnx and int8.onnx. The network takes one row of token ids."""
    with _quiet():
        _trace(network, folder / "float32.onnx")
        # At other lengths than the one that was traced, as a wrong export often fixes the length.
        _check(network, folder / "float32.onnx", map(_ids, (2, 7, 32)))
        _quantise(folder, ["MatMul", "Gather"] if small_embeddings else ["MatMul"])


def export_layers(layers: torch.nn.Module, rows: torch.Tensor) -> bytes:
    """Return the ONNX graph of layers that take one row of features, checked on `rows`."""
    with _quiet():
        program = torch.onnx.export(
            layers.eval(), (rows[:1],), input_names=["features"], verbose=False
        )
    assert program
    graph: bytes = program.model_proto.SerializeToString()
    _check(layers, graph, rows[:, None])
    return graph


def _trace(network: torch.nn.Module, graph: Path) -> None:
    # torch 2.13 keeps a stale kernel here, which would fix the length of a second LSTM.
    torch.ops.aten.lstm.input._dispatch_cache.clear()
    torch.onnx.export(
        network.eval(),
        (_ids(16),),
        graph,
        input_names=["ids"],
        dynamic_shapes={"ids": {1: torch.export.Dim.DYNAMIC}},
        external_data=False,
        verbose=False,
    )


def _quantise(folder: Path, operators: list[str]) -> None:
    graph = onnx.load(folder / "float32.onnx")
    # The quantiser infers shapes again, and trips over the exporter's.
    del graph.graph.value_info[:]
    # Seven-bit weights cannot overflow on processors without VNNI, so all give the same scores.
    quantize_dynamic(
        graph,
        folder / "int8.onnx",
        op_types_to_quantize=operators,
        per_channel=True,
        reduce_range=True,
    )


@torch.no_grad()
def _check(network: torch.nn.Module, graph: Path | bytes, examples: Iterable[torch.Tensor]) -> None:
    exported = session(graph)
    for example in examples:
        outputs = network(example)
        expected = np.hstack(outputs if isinstance(outputs, tuple) else [outputs])
        found = np.hstack(exported.run(None, {exported.get_inputs()[0].name: example.numpy()}))
        if not np.allclose(found, expected, atol=_TOLERANCE):
            raise BadExport("The ONNX export does not agree with torch.")


def _ids(count: int) -> torch.Tensor:
    return torch.arange(10, 10 + count)[None]


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the exporter and the quantiser, whose pages of advice no user can act on."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
