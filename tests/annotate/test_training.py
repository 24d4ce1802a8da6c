import random
from unittest.mock import patch

import pytest

from annotate.actions import runs
from annotate.models import TrainingRun
from moderation.actions.labels import import_labels
from moderation.actions.receive import Incoming
from moderation.errors import Conflict
from moderation.models import Event
from tests.helpers import RUDE, chatter, fresh, later, score_all, spoiler_labels

SPOILER = "Spoiler: in the last chapter it turns out that the butler did it."


def teach(community, labels):
    rows = [(Incoming(text, text), label) for text, label in labels.items()]
    import_labels(community, rows)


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

    with patch("annotate.actions.train.adapt", side_effect=MemoryError):
        run = runs.train_here(community, "default")

    assert (fresh(run).state, fresh(community).live_model) == ("failed", None)
