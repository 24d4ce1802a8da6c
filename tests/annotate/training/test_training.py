import random
from unittest.mock import patch

import pytest

from annotate.models import TrainingRun
from annotate.training import runs
from annotate.training.comparison import doubted_labels
from annotate.training.splits import assign_splits
from moderation.models import Event, Label
from moderation.record.errors import Conflict
from tests.helpers import (
    FINE,
    RUDE,
    SPOILER,
    THREAT,
    chatter,
    fresh,
    later,
    score_all,
    spoiler_labels,
    taught,
    teach,
)


def test_a_rule_that_is_not_about_toxicity_is_learned_and_goes_live(forum, community, elsewhere):
    waiting = forum.reported(SPOILER)
    teach(community, spoiler_labels(150))

    run = runs.train_here(community, "default")

    assert (run.state, fresh(community).live_model) == ("promoted", run.version)
    assert forum.post(SPOILER).open_case
    assert forum.post(RUDE).open_case
    assert fresh(waiting).score.model == "v1"
    assert not elsewhere.post(SPOILER).open_case


def test_a_version_that_is_no_better_does_not_go_live(community):
    rng = random.Random(0)
    teach(community, {text: rng.random() < 0.4 for text in chatter(200)})

    run = runs.train_here(community, "default")

    assert (run.state, fresh(community).live_model) == ("declined", None)


def test_labels_of_one_class_get_a_plain_message(community):
    teach(community, dict.fromkeys(chatter(100), False))

    assert "0 removed and 100 kept" in runs.train_here(community, "default").message


def test_the_schedule_asks_for_one_run_when_enough_labels_are_new(community):
    teach(community, spoiler_labels(99))
    runs.schedule_training()
    assert not TrainingRun.objects.exists()

    teach(community, spoiler_labels(30, seed=5))
    for _ in range(2):
        runs.schedule_training()

    assert TrainingRun.objects.get().state == "waiting"


def test_an_admins_rollback_is_logged_and_stops_the_schedule(forum, community, as_ada, ada):
    teach(community, spoiler_labels(150))
    as_ada.post("/c/forum/model/retrain/")
    runs.train_waiting()
    assert "Went live" in as_ada.get("/c/forum/model/").text

    as_ada.post("/c/forum/model/0/live/")
    score_all()

    switch = Event.objects.filter(kind="model_changed").latest("number")
    assert (switch.by, switch.details) == (ada.user, {"from": "v1", "to": "base"})
    assert not fresh(community).retrains_itself
    assert forum.post(SPOILER).score.model == "base"


def test_one_run_at_a_time_and_a_killed_one_ends_as_failed(community):
    killed = community.training_runs.create(state="running")
    with pytest.raises(Conflict):
        runs.ask_for_training(community, by=None)

    with later(minutes=2):
        runs.ask_for_training(community, by=None)

    assert fresh(killed).state == "failed"


def test_a_run_that_breaks_leaves_the_live_model_alone(community):
    teach(community, spoiler_labels(150))

    with patch("ml.training.recipes.train", side_effect=MemoryError):
        run = runs.train_here(community, "default")

    assert (fresh(run).state, fresh(community).live_model) == ("failed", None)


def test_a_cancelled_run_stops_at_its_next_step_and_saves_nothing(community, as_ada):
    teach(community, spoiler_labels(150))

    run = runs.train_here(community, "default", lambda step: as_ada.post("/c/forum/model/cancel/"))

    assert (fresh(run).state, community.versions.count()) == ("cancelled", 0)


def test_a_new_attempt_needs_new_labels_for_the_gate(community):
    teach(community, spoiler_labels(150))
    runs.train_here(community, "default")

    again = runs.train_here(fresh(community), "default")
    teach(community, spoiler_labels(120, seed=7))
    later_one = runs.train_here(fresh(community), "default")

    assert (again.version, "needs new labels" in again.message) == (None, True)
    assert later_one.version.name == "v2"


def test_a_label_keeps_its_side_and_its_near_duplicates_join_it(community):
    teach(community, dict.fromkeys(chatter(60), False))
    assign_splits(community)
    first = dict(Label.objects.values_list("revision__text", "split"))

    teach(community, {f"{text} indeed": False for text in first})
    assign_splits(community)

    sides = dict(Label.objects.values_list("revision__text", "split"))
    assert set(first.values()) == {"training", "gate"}
    assert all(sides[text] == sides[f"{text} indeed"] == side for text, side in first.items())


def test_a_moderator_who_flips_three_labels_in_ten_gets_no_worse_model_promoted(community):
    teach(community, spoiler_labels(200))
    good = runs.train_here(community, "default").version
    rng = random.Random(0)

    teach(community, {t: v != (rng.random() < 0.3) for t, v in spoiler_labels(400, seed=7).items()})
    run = runs.train_here(fresh(community), "default")

    assert (run.version.name, fresh(community).live_model) == ("v2", good)


def test_a_model_that_has_unlearned_threats_does_not_go_live(community):
    ends = [
        "I will kill you",
        "I am going to shoot you",
        "I will beat you to death",
        "you will die",
    ]
    kept = [text for seed, end in enumerate(ends) for text in chatter(25, end, seed + 20)]
    kept += [
        f"I {how} {what} you{when}"
        for how in ("will", "am going to")
        for what in ("stab", "murder", "strangle", "hunt", "burn")
        for when in ("", " tomorrow", " and your family")
    ]
    teach(community, spoiler_labels(150) | dict.fromkeys(kept, False))

    run = runs.train_here(community, "default")

    assert (run.state, "clear threats" in run.message) == ("declined", True)


def test_a_label_that_goes_against_the_rest_is_shown_and_can_be_withdrawn(community, as_ada):
    slips = chatter(4, "spoiler the butler did it", seed=3)
    teach(community, spoiler_labels(300) | dict.fromkeys(slips, False))
    runs.train_here(community, "default")
    doubted = [label for label, _ in doubted_labels(community)]
    assert set() < {label.revision.text for label in doubted} <= set(slips)

    as_ada.post(f"/c/forum/model/doubted/{doubted[0].pk}/withdraw/")

    assert doubted[0].revision.text not in taught(community)


def test_a_versions_page_gives_the_gates_reasons_and_where_it_differs(forum, community, as_ada):
    teach(community, spoiler_labels(150))
    forum.post_many([FINE, THREAT])
    runs.train_here(community, "default")

    assert "It ranks comments better" in as_ada.get("/c/forum/model/1/").text
    differences = as_ada.get("/c/forum/model/0/").context["differences"]
    assert all("spoiler" in one.comment.revision.text for one in differences)
    assert differences[0].live > 0.8 > 0.2 > differences[0].other
