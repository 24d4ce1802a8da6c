"""What the base model sees, beyond rude words. No text here is in its training data."""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from ml.compiling.graph import Graph, merged
from ml.scores import THRESHOLD
from ml.serving.highlights import highlights
from ml.serving.runtime import session
from ml.text.passages import passages
from ml.training.base.written import held_out, written
from tests.helpers import FINE, RUDE


@pytest.fixture(scope="module")
def flagged_by_kind(model):
    kinds, texts = zip(*held_out(), strict=True)
    found = defaultdict(list)
    for kind, result in zip(kinds, model.score(texts), strict=True):
        found[kind].append(result.is_flagged(THRESHOLD))
    return {kind: np.mean(flags) for kind, flags in found.items()}


@pytest.mark.parametrize(
    "kind", ["threat", "goading", "scam", "advert", "sexual", "personal_data", "self_harm"]
)
def test_most_of_each_harm_is_flagged(flagged_by_kind, kind):
    assert flagged_by_kind[kind] >= (0.5 if kind == "goading" else 0.7)


@pytest.mark.parametrize(
    "kind",
    ["figurative", "technical", "negation", "quotation", "swearing", "dialect", "link", "contact"],
)
def test_most_of_what_only_looks_harmful_is_left_alone(flagged_by_kind, kind):
    assert flagged_by_kind[kind] <= 0.25


def test_nothing_that_is_measured_on_is_trained_on():
    trained = {example.text for part in written() for example in part}

    assert not trained & {text for _, text in held_out()}


@pytest.mark.parametrize("wrap", ["`{}`", "```\n{}\n```", "https://example.org/{}"])
def test_abuse_is_found_in_code_and_in_a_link(model, wrap):
    abuse = "you-are-a-worthless-idiot" if "http" in wrap else RUDE

    assert model.score([wrap.format(abuse)])[0].score >= THRESHOLD


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (
            "see https://www.example.org/wiki/Big_Ben?id=83a91f7c2",
            "see link: example.org / wiki big ben id",
        ),
        ("at d1scord-gift.xyz", "at link: d1scord-gift.xyz"),
        ("ring +44 7700 900123 on 2026-01-02", "ring (phone number) on 2026-01-02"),
        ("write to tom@example.org", "write to tom (email address)"),
        ("Yes...you, Count[T](source)", "yes..you, count[t](source)"),
        ("@tom_k, see what <@80351110224678912> wrote", "tom_k see what wrote"),
        ("@everyone look", "@everyone look"),
        ("🇮 🇩 🇮 🇴 🇹", "idiot"),
        ("🇮🇩🇮🇴🇹", "idiot"),
        ("🇫🇷", "france"),
    ],
)
def test_links_numbers_and_letters_are_read_as_what_they_are(text, read):
    assert passages(text) == [read]


@pytest.mark.parametrize("name", ["@tom", "@Sarah_K:", "@xX_dragon99,", "<@80351110224678912>"])
def test_a_mention_is_not_spam(model, name):
    lines = [f"{name} {line}" for line in ("no problem", "why?", "press the caps-lock key")]

    assert not any(result.is_flagged(THRESHOLD) for result in model.score(lines))


def test_the_marked_words_of_a_threat_are_in_the_threat(model):
    text = f"{FINE} Turn up on Thursday and I will break your neck. See you all at the usual place."

    marked = highlights(model, text)

    assert {text[start:end] for start, end in marked} & {"break", "neck"}
    assert all(text.index("Turn") <= start < text.index("See you") for start, _ in marked)


@pytest.mark.slow
@pytest.mark.parametrize(("int8", "tolerance"), [(False, 0.1), (True, 0.4)])
def test_the_served_graph_agrees_with_the_network_that_was_trained(model, int8, tolerance):
    import torch
    from safetensors import numpy as with_numpy
    from safetensors import torch as with_torch

    from ml.training.base.network import LoraBert

    encoder, adapter = model.bert.encoder, model.bert.adapter
    folder = Path(encoder.fetch())
    network = LoraBert(str(folder), layers=encoder.layers, rank=encoder.rank).eval()
    network.load_state_dict(with_torch.load(adapter), strict=False)
    weights = merged(with_numpy.load_file(folder / "model.safetensors"), with_numpy.load(adapter))
    graph = Graph(weights, json.loads((folder / "config.json").read_bytes()), int8=int8)
    ids = torch.tensor([[101, 2017, 2024, 1037, 10041, 102], [101, 4067, 2017, 2061, 2172, 102]])

    (found,) = session(graph.build(encoder.layers).SerializeToString()).run(
        None, {"ids": ids.numpy()}
    )

    with torch.no_grad():
        assert found == pytest.approx(np.hstack(network(ids, ids > 0)), abs=tolerance)
