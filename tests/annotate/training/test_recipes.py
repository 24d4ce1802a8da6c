import csv
import io
import json
import random

import pytest
from django.core.management import CommandError, call_command

from annotate.models import TrainingRun
from annotate.training import runs
from moderation.intake.incoming import Details, Incoming
from moderation.labels.importing import import_labels
from moderation.scoring.versions import make_live
from tests.helpers import SPOILER, THREAT, chatter, fresh, spoiler_labels, teach

pytestmark = pytest.mark.slow


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


@pytest.fixture
def kinds(tmp_path):
    rows = [
        f"{text},{kind}"
        for seed, (kind, count) in enumerate([("joke", 90), ("question", 90), ("=spam", 50)])
        for text in chatter(count, kind.strip("="), seed)
    ]
    (tmp_path / "kinds.csv").write_text("\n".join(["text,kind", *rows]))
    return tmp_path / "kinds.csv"


def test_a_recipe_picked_on_the_page_goes_live_and_is_used_again(
    forum, community, as_ada, settings, tiny_encoder
):
    settings.ENCODERS = [tiny_encoder]
    teach(community, spoiler_labels(200))

    as_ada.post("/c/forum/model/recipes/", {"recipe": "bert-2cnn", "encoder": tiny_encoder})
    runs.train_waiting()

    assert TrainingRun.objects.get().state == "promoted"
    assert forum.post(SPOILER).score.model == "v1"
    assert forum.post(chatter(1, "spoiler the butler did it", seed=9)[0]).open_case
    assert forum.post(THREAT).open_case.urgent_since
    again = runs.ask_for_training(fresh(community), by=None)
    assert (again.recipe, again.options) == ("bert-2cnn", {"encoder": tiny_encoder})


def test_an_admin_cannot_name_an_encoder_that_the_operator_has_not_allowed(as_ada):
    answer = as_ada.post("/c/forum/model/recipes/", {"recipe": "bert", "encoder": "/etc"})

    assert "Select a valid choice" in answer.text
    assert not TrainingRun.objects.exists()


def test_votes_can_open_a_case_but_never_remove(forum, community, ada):
    rng = random.Random(0)
    votes = {text: rng.choice([-9, 3, 4, 5]) for text in chatter(400)}
    rows = [(Incoming(text, text, details=Details(votes=n)), n < 0) for text, n in votes.items()]
    import_labels(community, rows)

    trained = runs.train_here(community, "tiered")
    # Votes teach it nothing about hate or scams, so the gate leaves it to an admin.
    assert (trained.state, "much worse at" in trained.message) == ("declined", True)
    make_live(fresh(community), trained.version, by=ada.user)
    forum.set(remove_threshold=0.6)

    disliked = forum.post(chatter(1, seed=9)[0], details=Details(votes=-9))
    assert (disliked.score.value > 0.6, disliked.status) == (True, "visible")
    assert disliked.open_case


def test_a_model_trained_on_a_file_scores_and_is_measured_by_class(kinds, tmp_path):
    model = tmp_path / "model"

    run("train", "--recipe", "tiered", "--data", kinds, "--out", model, "--class-column", "kind")

    scored = list(csv.DictReader(io.StringIO(run("score", kinds, "--model", model))))
    assert [(row["class"], row["flagged"]) for row in scored[::100]] == [
        ("joke", "0"),
        ("question", "0"),
        ("'=spam", "1"),
    ]
    found = json.loads(run("evaluate", kinds, "--model", model, "--class-column", "kind", "--json"))
    assert [name for name, one in found["by"].items() if one["f1"] > 0.95] == [
        "=spam",
        "joke",
        "question",
    ]
    assert found["positives"] == 50


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--class-column kind", "not named classes"),
        ("--class-column kind --recipe tiered --flag ham", "some, not all"),
        ("--class-column text --recipe tiered", "2 to 50 classes"),
        ("--recipe tiered", "no column 'label'"),
        ("--recipe tiered --frozen", "no use for --frozen"),
        ("--recipe tiered --tiers nowhere.toml", "Cannot read the tiers"),
        ("--community forum", "either"),
    ],
)
def test_training_on_a_file_explains_what_is_wrong(kinds, tmp_path, options, said):
    with pytest.raises(CommandError, match=said):
        run("train", "--data", kinds, "--out", tmp_path / "model", *options.split())


def test_a_folder_of_other_files_is_not_written_to(kinds, tmp_path):
    with pytest.raises(CommandError, match="holds other files"):
        run("train", "--data", kinds, "--out", tmp_path, "--class-column", "kind")
