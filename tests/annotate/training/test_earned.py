import random

import numpy as np
import pytest

from annotate.training import earned
from annotate.training.runs import train_here
from annotate.training.watch import watch_models
from ml.metrics.precision import lowest_proven
from tests.helpers import chatter, fresh, keep, spoiler_labels, teach
from tests.tab import Tab

MODEL = "/c/forum/model/"
SPOILERS = "spoiler the butler did it"


@pytest.fixture
def proven(forum, community):
    teach(community, spoiler_labels(360))
    train_here(community, "default")
    forum.post_many([*chatter(10, SPOILERS, 8), *chatter(10, seed=9)])


def test_the_bound_on_errors_holds_in_95_of_100():
    held = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        scores = rng.beta(6, 0.6, 1000)
        proof = lowest_proven(scores, rng.random(1000) < scores, 0.95)
        held.append(scores[scores >= proof.threshold].mean() >= 0.95)

    assert sum(held) >= 95


def test_a_few_right_flags_prove_nothing():
    assert lowest_proven([0.99] * 50, [True] * 50, 0.95) is None


def test_it_is_offered_and_off_until_one_click_takes_it(proven, forum, as_ada):
    page = Tab(as_ada, MODEL)
    assert "100% of the model's queue" in page.text
    assert forum.post(chatter(1, SPOILERS, 10)[0]).status == "visible"

    after = page.press("Remove these without review")
    assert forum.post(chatter(1, SPOILERS, 11)[0]).status == "removed"

    after.press("Turn earned automation off")
    assert forum.post(chatter(1, SPOILERS, 12)[0]).status == "visible"


def test_it_cannot_be_taken_where_nothing_is_proven(proven, community, as_ada):
    as_ada.post(f"{MODEL}automate/", {"precision": "0.99"})

    assert fresh(community).removes_from is None


def test_it_steps_back_with_a_notice_when_people_overrule_it(proven, forum, ada, ana, as_ada):
    random.seed(0)
    earned.turn_on(ada, 0.95, 0)
    for comment in forum.post_many(chatter(10, SPOILERS, 10))[:4]:
        keep(ana, comment)

    watch_models()

    assert forum.post(chatter(1, SPOILERS, 11)[0]).status == "visible"
    assert "Earned automation is off" in as_ada.get("/c/forum/").text


def test_it_lasts_through_a_new_version_but_not_a_model_that_has_not_earned_it(
    proven, community, ada, as_ada
):
    earned.turn_on(ada, 0.95, 0)
    teach(community, spoiler_labels(60, seed=20))
    train_here(community, "default")
    assert fresh(community).removes_from

    as_ada.post(f"{MODEL}0/live/")

    assert fresh(community).removes_from is None
