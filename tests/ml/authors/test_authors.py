import math
import random
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.authors.graph import adjacency, centralities
from ml.authors.habits import habits
from ml.authors.record import REPEAT_OFFENDER, removal_rate
from ml.authors.risk import History, features_at, rank
from ml.scores import Context
from ml.serving.classifiers.context_features import encode, fit_encoding
from ml.serving.files import pack, unpack
from ml.training.dataset import CannotTrain, Dataset, Sample
from ml.training.recipes import Job, Options, train
from tests.helpers import chatter


def ours(count, edges, **options):
    return centralities(adjacency(count, *np.array(edges, int).reshape(-1, 2).T), **options)


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=40))
def test_centralities_are_those_of_networkx(edges):
    directed = nx.empty_graph(12, nx.DiGraph)
    directed.add_edges_from((a, b) for a, b in edges if a != b)
    graph = directed.to_undirected()
    expected = {
        "degree": nx.degree_centrality(graph),
        "in-degree": nx.in_degree_centrality(directed),
        "out-degree": nx.out_degree_centrality(directed),
        "clustering": nx.clustering(graph),
        "closeness": nx.closeness_centrality(graph),
        "betweenness": nx.betweenness_centrality(graph),
    }

    found = ours(12, edges)

    for name, values in expected.items():
        assert found[name] == pytest.approx([values[node] for node in range(12)], abs=1e-5), name


def test_the_eigenvector_is_exact_and_sampled_paths_come_close():
    graph = nx.barabasi_albert_graph(300, 2, seed=0)

    found = ours(300, list(graph.edges), pivots=100)

    assert found["eigenvector"] == pytest.approx(
        [*nx.eigenvector_centrality(graph).values()], abs=1e-3
    )
    for name, exact in [
        ("closeness", nx.closeness_centrality),
        ("betweenness", nx.betweenness_centrality),
    ]:
        assert np.corrcoef(found[name], [*exact(graph).values()])[0, 1] > 0.97


def history(rng, removed_if):
    author, score = rng.integers(400, size=6000), rng.random(6000)
    score = np.where(author % 4 == 0, score, score / 2)
    at = np.arange(6000.0)
    removed_at = np.where(removed_if(author) & (rng.random(6000) < 0.1), at + 50, math.inf)
    ties = np.column_stack([author, rng.integers(400, size=6000), at])
    return History(400, author, at, score, np.full(6000, 50.0), removed_at, ties)


def test_an_authors_features_hold_nothing_from_later():
    whole = history(np.random.default_rng(0), lambda author: author % 4 == 0)
    early = {name: value[:3000] for name, value in vars(whole).items() if name != "authors"}
    early["removed_at"] = np.where(early["removed_at"] < 3000, early["removed_at"], math.inf)

    np.testing.assert_equal(features_at(whole, 3000), features_at(replace(whole, **early), 3000))


def test_the_forest_finds_who_will_offend_better_than_their_past_rate():
    ranking = rank(history(np.random.default_rng(0), lambda author: author % 4 == 0), 6001)

    assert ranking.aucs[0] > ranking.aucs[1]
    assert np.mean(np.argsort(-ranking.risk)[:50] % 4 == 0) > 0.9


@pytest.mark.parametrize(
    ("removed", "comments", "is_one"),
    [(1, 1, False), (3, 10, True), (8, 200, False), (14, 200, True)],
)
def test_a_repeat_offender_takes_more_than_one_bad_day(removed, comments, is_one):
    assert (removal_rate(removed, comments) > REPEAT_OFFENDER) == is_one


def test_missing_is_not_zero():
    encoding = fit_encoding([Context(numbers={"followers": n}) for n in range(20)])

    zero, missing = encode(encoding, [Context(numbers={"followers": 0}), Context()])

    assert list(zero) != list(missing)


def test_habits_are_counted():
    texts = [
        "I love this wonderful gravel route #gravel @ana https://www.maps.test/a.",
        "Great gravel again, you 1d1ot, definately https://maps.test/b",
    ]

    found = habits(texts)

    assert (found.hashtags, found.mentions, found.domains) == (
        [("gravel", 1)],
        [("ana", 1)],
        [("maps.test", 2)],
    )
    assert [found.means[name] for name in ("bad words", "leetspeak", "misspellings")] == [0.5] * 3
    assert found.means["sentiment"] > 0
    assert found.topics == [("gravel", 2)]


def test_a_swear_word_is_a_bad_word_though_it_attacks_nobody():
    assert habits(["shit, my damn chain"]).means["bad words"] == 2
    assert habits(["women in my class pass the assistant"]).means["bad words"] == 0


@pytest.mark.slow
def test_social_bert_learns_from_numbers_and_categories(model, tiny_encoder):
    rng = random.Random(0)
    usual = Context(numbers={"followers": 500}, categories={"client": "web"})
    odd = [replace(usual, numbers={"followers": 1}), replace(usual, categories={"client": "bot"})]
    choices = [("keep", usual)] * 2 + [("remove", context) for context in odd]
    samples = [Sample(text, *rng.choice(choices)) for text in chatter(400)]
    options = Options(encoder=tiny_encoder, frozen=True, passes=8)

    manifest, files = pack(train("social-bert", Job(model, Dataset(samples), options)).cascade)

    results = unpack(manifest, files.__getitem__).score(["apple river"] * 3, [usual, *odd])
    assert [result.score > 0.5 for result in results] == [False, True, True]
    assert len({result.stages["text"] for result in results}) == 1
    with pytest.raises(CannotTrain, match="needs comments with authors"):
        train("social-bert", Job(model, Dataset([Sample("a", "keep")]), options))
