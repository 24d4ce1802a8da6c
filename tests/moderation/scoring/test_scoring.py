from unittest.mock import PropertyMock, patch

import pytest

from ml.serving.bert import Bert
from ml.serving.cascade import Cascade
from moderation.models import Case, Score, ScoringJob
from moderation.scoring.worker import score_a_round, score_now
from tests.helpers import FINE, RUDE, fresh, later, score_all


@pytest.fixture
def no_bert():
    with (
        patch.object(Bert, "ready", PropertyMock(return_value=False)) as ready,
        patch.object(Bert, "prepare_in_background"),
    ):
        yield ready


def test_without_bert_the_tiered_model_scores_and_the_site_says_so(forum, no_bert, as_ana):
    comment = forum.post(RUDE)

    assert list(comment.score.stages) == ["tiered"]
    assert comment.open_case
    assert "n-gram stage scores alone" in as_ana.get("/c/forum/").text
    health = as_ana.get("/healthz")
    assert (health.status_code, health.json()["bert"]) == (200, "preparing")


def test_comments_are_scored_again_once_bert_is_ready(forum, no_bert):
    comment = forum.post(RUDE)

    no_bert.return_value = True
    score_all()

    assert "bert" in fresh(comment).score.stages
    assert not ScoringJob.objects.exists()


def test_the_tiered_model_alone_holds_but_never_removes(forum, no_bert):
    forum.set(remove_threshold=0.7)

    assert forum.post(RUDE).status == "held"


def test_the_site_is_unhealthy_while_no_worker_runs(client, db):
    score_a_round()

    assert client.get("/healthz").status_code == 200
    with later(minutes=1):
        assert client.get("/healthz").status_code == 503


def test_a_batch_that_a_dead_worker_leased_is_taken_up_again(forum):
    comment = forum.send()
    with patch.object(Cascade, "score", side_effect=SystemExit), pytest.raises(SystemExit):
        score_a_round()

    with later(seconds=30):
        score_all()

    assert fresh(comment).status == "visible"


def test_a_text_that_breaks_the_model_goes_to_a_person_and_blocks_no_other(forum):
    poison, fine = forum.send("poison"), forum.send(FINE)
    real = Cascade.score

    def fragile(self, texts, *more, **options):
        assert "poison" not in texts
        return real(self, texts, *more, **options)

    with patch.object(Cascade, "score", fragile):
        for minute in range(6):
            with later(minutes=minute):
                score_all()

    assert fresh(poison).open_case.cause == Case.Cause.UNSCORED
    assert fresh(fine).score


def test_a_revision_is_scored_once(forum, community):
    comment = forum.send()

    score_now(community, [comment.current_id])
    score_all()

    assert Score.objects.count() == 1
