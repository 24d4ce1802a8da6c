import random
from unittest.mock import patch

import pytest
from django.core.files.storage import default_storage

from annotate.models import TrainingRun
from annotate.training import runs
from annotate.training.comparison import doubted_labels
from annotate.training.schedule import schedule_training
from annotate.training.splits import assign_splits
from annotate.training.watch import watch_models
from moderation.models import Event, Label
from moderation.record.errors import Conflict
from moderation.scoring.versions import stored_names
from tests.helpers import (
    FINE,
    RUDE,
    SPOILER,
    THREAT,
    chatter,
    fresh,
    keep,
    later,
    remove,
    score_all,
    spoiler_labels,
    taught,
    teach,
    work,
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


@pytest.mark.parametrize(
    "judge",
    [
        lambda text, rng: rng.random() < 0.4,
        lambda text, rng: RUDE not in text,
        lambda text, rng: rng.random() < 0.03,
    ],
    ids=["random", "upside down", "nearly all keep"],
)
def test_bad_labels_leave_no_worse_model_live(community, judge):
    rng = random.Random(0)
    texts = [*chatter(80, RUDE), *chatter(160, seed=1)]
    teach(community, {text: judge(text, rng) for text in texts})

    run = runs.train_here(community, "default")

    assert (run.state, fresh(community).live_model) == ("declined", None)


def test_a_model_that_flags_innocent_links_does_not_stay_unnoticed(forum, community):
    links = [f"{text} https://{text.split()[0]}.example.org/buy" for text in chatter(150, seed=2)]
    teach(community, dict.fromkeys(chatter(150), False) | dict.fromkeys(links, True))

    runs.train_here(community, "default")

    innocent = [
        "The manual covers it: https://docs.python.org/3/library/csv.html",
        "There is a good map at https://www.openstreetmap.org/ if you need one",
        "I got the dates from https://en.wikipedia.org/wiki/Tour_de_France",
    ]
    assert not any(comment.open_case for comment in forum.post_many(innocent))


def test_a_rogue_moderators_labels_are_left_out_and_the_admin_is_told(forum, ana, ben, as_ada):
    for member, seed, count in (ana, 0, 90), (ben, 5, 30):
        for text, value in spoiler_labels(count, seed).items():
            (remove if value == (member is ana) else keep)(member, forum.send(text))

    run = runs.train_here(forum.community, "default")

    assert (run.state, bool(forum.post(SPOILER).open_case)) == ("promoted", True)
    assert "labels by ben" in as_ada.get("/c/forum/model/").text


def test_working_the_queue_is_enough_for_a_first_version(forum, community, ana):
    random.seed(0)
    texts = [*chatter(30, RUDE), *chatter(100, seed=1)]
    forum.post_many(random.sample(texts, len(texts)))

    work(ana, lambda text: RUDE in text, 25)
    schedule_training()
    runs.train_waiting()

    assert fresh(community).live_model.name == "v1"


def test_a_new_version_opens_cases_on_what_was_let_through_and_removes_none(forum, community):
    forum.set(hold_threshold=0.5, remove_threshold=0.6)
    missed, fine = forum.post_many([SPOILER, FINE])
    teach(community, spoiler_labels(150))

    runs.train_here(community, "default")
    score_all()

    assert forum.queue() == [missed]
    assert (fresh(missed).status, fresh(missed).case.cause) == ("visible", "second_look")
    assert fresh(fine).score.model == "v1"


def test_versions_files_and_scores_do_not_pile_up(
    forum, community, django_capture_on_commit_callbacks
):
    comment, names = forum.post(FINE), set()
    for seed in range(5):
        teach(community, spoiler_labels(21, seed=2 * seed + 30))
        with django_capture_on_commit_callbacks(execute=True):
            runs.train_here(community, "default")
        names |= stored_names(community.versions.all())
        score_all()

    assert [version.name for version in community.versions.order_by("pk")] == ["v3", "v4", "v5"]
    assert set(filter(default_storage.exists, names)) == stored_names(community.versions.all())
    assert [score.model for score in comment.revision.scores.order_by("pk")] == ["base", "v5"]


def test_a_version_that_proves_clearly_worse_steps_back(forum, community, ana, as_ada):
    teach(
        community,
        dict.fromkeys(chatter(80, RUDE), False) | dict.fromkeys(chatter(80, seed=1), True),
    )
    runs.train_here(community, "default")
    page = as_ada.post("/c/forum/model/1/live/", follow=True).text
    assert ("Made live by hand" in page, fresh(community).retrains_itself) == (True, True)

    for comment in forum.post_many([*chatter(10, RUDE, 2), *chatter(10, seed=3)]):
        (remove if RUDE in comment.revision.text else keep)(ana, comment)
    watch_models()

    switch = Event.objects.filter(kind="model_changed").latest("number")
    assert (switch.details["to"], "clearly worse" in switch.details["why"]) == ("base", True)
    assert "has stepped back" in as_ada.get("/c/forum/").text


def test_labels_of_one_class_get_a_plain_message(community):
    teach(community, dict.fromkeys(chatter(100), False))

    assert "0 removed and 100 kept" in runs.train_here(community, "default").message


def test_it_learns_after_25_labels_and_then_whenever_they_have_grown_by_a_tenth(community):
    labels, asked_at = iter(spoiler_labels(40).items()), []
    for count, (text, value) in enumerate(labels, 1):
        teach(community, {text: value})
        for _ in range(2):
            schedule_training()
        asked_at += [count] * TrainingRun.objects.filter(state="waiting").count()
        runs.train_waiting()

    assert asked_at == [25, 28, 31, 35, 39]


def test_an_admins_rollback_is_logged(forum, community, as_ada, ada):
    teach(community, spoiler_labels(150))
    as_ada.post("/c/forum/model/retrain/")
    runs.train_waiting()
    assert "Went live" in as_ada.get("/c/forum/model/").text

    as_ada.post("/c/forum/model/0/live/")
    score_all()

    switch = Event.objects.filter(kind="model_changed").latest("number")
    assert (switch.by, switch.details) == (ada.user, {"from": "v1", "to": "base"})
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


def test_a_recipe_that_starts_from_nothing_must_beat_the_default_on_new_labels(community):
    teach(community, spoiler_labels(150))
    live = runs.train_here(community, "default").version

    first, again = (runs.train_here(community, "tiered") for _ in range(2))

    assert (first.results["against"], fresh(community).live_model) == ("the default recipe", live)
    assert (again.version, "needs new labels" in again.message) == (None, True)


def test_a_label_keeps_its_side_and_its_near_duplicates_join_it(community):
    teach(community, dict.fromkeys(chatter(60), False))
    assign_splits(community)
    first = dict(Label.objects.values_list("revision__text", "split"))

    teach(community, {f"{text} indeed": False for text in first})
    assign_splits(community)

    sides = dict(Label.objects.values_list("revision__text", "split"))
    assert set(first.values()) == {"training", "gate"}
    assert all(sides[text] == sides[f"{text} indeed"] == side for text, side in first.items())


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

    assert "It still handles clear threats" in as_ada.get("/c/forum/model/1/").text
    differences = as_ada.get("/c/forum/model/0/").context["differences"]
    assert all("spoiler" in one.comment.revision.text for one in differences)
    assert differences[0].live > 0.8 > 0.2 > differences[0].other
