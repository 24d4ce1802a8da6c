import random

import pytest
import torch

from ml.compiling.export import BadExport, export
from ml.scores import Context
from ml.serving.files import pack, unpack
from ml.training.dataset import CannotTrain, Dataset, Sample
from ml.training.recipes import RECIPES, Job, Options, options_of, train
from ml.training.recipes.chain import read_chain, read_configuration
from tests.helpers import RUDE, SPANISH, chatter, spoiler_labels

pytestmark = pytest.mark.slow

ACTS = {
    "answer": "answering",
    "elaboration": "elaborate",
    "question": "why?",
    "humor": "haha",
    "negativereaction": "nonsense",
}


def spoilers(count, seed=0):
    labels = spoiler_labels(count, seed).items()
    return Dataset([Sample(text, "remove" if removed else "keep") for text, removed in labels])


def acts(each, seed=0):
    samples = [
        Sample(text, act)
        for number, (act, word) in enumerate(ACTS.items())
        for text in chatter(each, word, seed + number)
    ]
    return Dataset(samples, tuple(ACTS), ("negativereaction",))


def stored(cascade):
    manifest, files = pack(cascade)
    return unpack(manifest, files.__getitem__)


@pytest.mark.parametrize("recipe", [name for name in RECIPES if name != "social-bert"])
def test_each_recipe_learns_a_rule_that_the_base_does_not_know(recipe, model, tiny_encoder):
    data, held_out = spoilers(300), spoilers(60, seed=7).samples
    texts = [sample.text for sample in held_out]
    options = (
        Options(encoder=tiny_encoder, passes=2) if "passes" in options_of(recipe) else Options()
    )
    shares = []

    cascade = stored(train(recipe, Job(model, data, options, shares.append)).cascade)

    results = cascade.score(texts)
    assert [r.score >= 0.5 for r in results] == [sample.label == "remove" for sample in held_out]
    assert results[:3] == [cascade.score([text])[0] for text in texts[:3]]
    assert cascade.score([RUDE])[0].categories == model.score([RUDE])[0].categories
    assert shares == sorted(shares) != []


def test_a_frozen_encoder_learns_and_reads_to_the_end_of_a_long_text(model, tiny_encoder):
    job = Job(model, spoilers(300), Options(encoder=tiny_encoder, frozen=True, passes=4))
    filler = " ".join(chatter(60, seed=3))

    cascade = train("bert-cnn", job).cascade

    plain, spoiled = cascade.score([filler, f"{filler} spoiler the butler did it"])
    assert plain.score < 0.5 < spoiled.score


def test_the_reddit_preset_is_a_chain_of_three_that_finds_each_class(model):
    tiers, held_out = read_configuration("reddit"), acts(4, seed=50).samples

    cascade = stored(train("tiered", Job(model, acts(60), Options(tiers=tiers))).cascade)

    assert [tier["drops"] for tier in cascade.last.settings["tiers"]] == [
        ["answer", "elaboration"],
        ["question"],
        ["humor", "negativereaction"],
    ]
    results = cascade.score([sample.text for sample in held_out])
    assert [result.likeliest_class for result in results] == [sample.label for sample in held_out]
    assert all(sum(result.classes.values()) == pytest.approx(1, abs=1e-3) for result in results)


@pytest.mark.parametrize(
    ("bad", "good"),
    [(Context(votes=-9), Context(votes=5)), (Context("a trap"), Context("a joke"))],
)
def test_tiers_can_read_votes_and_the_parent(model, bad, good):
    rng = random.Random(0)
    samples = [
        Sample(text, *rng.choice([("remove", bad), ("keep", good)])) for text in chatter(200)
    ]
    options = Options(tiers={"parent": True})

    cascade = train("tiered", Job(model, Dataset(samples), options)).cascade

    with_bad, with_good = cascade.score(["apple river"] * 2, [bad, good])
    assert with_good.score < 0.5 < with_bad.score
    assert with_good.stages["text"] == with_bad.stages["text"]


@pytest.mark.parametrize(
    ("configuration", "said"),
    [
        ({"components": 2001}, "from 1 to 2,000"),
        ({"tiers": []}, "'tiers' is not a setting"),
        ({"tier": [{"drops": ["jokes"]}]}, "No class 'jokes'"),
        ({"tier": [{"drops": ["humor"]}]}, "last tier"),
        ({"tier": [{"estimator": "os.system"}]}, "one of"),
        ({"tier": [{"parameters": {"depth": 3}}]}, "parameters are wrong"),
    ],
)
def test_a_wrong_chain_is_explained(configuration, said):
    with pytest.raises(CannotTrain, match=said):
        read_chain(configuration, acts(2))


def test_an_encoder_that_is_not_there_is_explained(model, tmp_path):
    with pytest.raises(CannotTrain, match="cannot be loaded"):
        train("bert", Job(model, spoilers(60), Options(encoder=str(tmp_path))))


def test_an_export_that_differs_from_torch_is_refused(tmp_path):
    class Changeable(torch.nn.Module):
        def forward(self, ids):
            return ids.float().mean(1, keepdim=True) + torch.compiler.is_exporting()

    with pytest.raises(BadExport):
        export(Changeable(), tmp_path, small_embeddings=False)


def test_a_model_reads_a_language_once_it_has_learned_from_enough_of_it(model):
    english = spoilers(60).samples
    spanish = [Sample(f"{SPANISH} {number}", "keep") for number in range(200)]

    few, enough = (
        train("default", Job(model, Dataset(english + some))).cascade
        for some in (spanish[:50], spanish)
    )

    assert [cascade.score([SPANISH])[0].checked for cascade in (few, enough)] == [False, True]
