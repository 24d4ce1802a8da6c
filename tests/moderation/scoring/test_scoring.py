import sys
from unittest.mock import PropertyMock, patch

import pytest
from django.db import connection

from ml.serving.bert import Bert
from ml.serving.cascade import Cascade
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.models import Case, Score, ScoringJob
from moderation.record.change import CHUNK
from moderation.scoring.worker import score_a_round, score_now
from tests.helpers import FINE, RUDE, automate, chatter, fresh, later, remove, score_all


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


def test_behind_a_backlog_scores_come_first_and_words_are_marked_after(forum, community):
    texts = [RUDE, *chatter(CHUNK + 10)]
    rude, *_ = receive(community, [Incoming(str(n), text) for n, text in enumerate(texts)])

    score_a_round()
    assert (fresh(rude).status, fresh(rude).score.highlights) == ("visible", [])
    version, cases = fresh(rude).version, Case.objects.filter(comment=rude).count()

    score_all()
    assert fresh(rude).score.highlights
    assert (
        (fresh(rude).version, Case.objects.filter(comment=rude).count())
        == (version, cases)
        == (1, 1)
    )
    assert not ScoringJob.objects.exists()


def test_no_text_is_read_while_a_score_is_stored(forum, community, ana):
    automate(community, "hold", words=["pills"], has_link=True)
    remove(ana, forum.post("Buy cheap pills today at example.com, my friends"))
    receive(community, [Incoming("copy", "Buy cheap pills today at example.com, my dear friends")])
    depth, under_the_lock = len(connection.atomic_blocks), []

    def note(frame, event, _):
        if event == "call" and frame.f_code.co_name in ("clean", "hosts"):
            under_the_lock.append(len(connection.atomic_blocks) > depth)

    sys.setprofile(note)
    try:
        score_all()
    finally:
        sys.setprofile(None)

    assert community.comments.get(external_id="copy").status == "held"
    assert set(under_the_lock) == {False}
