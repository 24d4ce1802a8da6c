from moderation.models import Label, Notice, ScoringJob
from moderation.record.scoring_jobs import ask_for_scores
from tests.helpers import FINE, RUDE, fresh, keep, later, score_all


def score_again(comment):
    ask_for_scores(comment.community, [comment.current_id], ScoringJob.Priority.AGAIN)
    score_all()
    return fresh(comment)


def test_by_default_abuse_is_reviewed_and_nothing_is_hidden(forum):
    fine, rude = forum.post(FINE), forum.post(RUDE)

    assert (fine.status, rude.status) == ("visible", "visible")
    assert forum.queue() == [rude]


def test_a_held_comment_has_a_case(forum):
    forum.set(hold_threshold=0.6)

    comment = forum.post(RUDE)

    assert comment.status == "held"
    assert comment.open_case


def test_an_automatic_removal_is_the_policys_and_is_no_label(forum):
    forum.set(remove_threshold=0.7)

    comment = forum.post(RUDE)

    assert (comment.status, comment.decision.by) == ("removed", None)
    assert not Label.objects.exists()


def test_past_the_hourly_cap_removals_become_holds_and_the_admin_is_told(forum, as_ada):
    forum.set(remove_threshold=0.7, removal_cap=2)

    comments = forum.post_many([RUDE] * 3) + forum.post_many([RUDE])

    assert [comment.status for comment in comments] == ["removed", "removed", "held", "held"]
    assert Notice.objects.get().count == 2
    assert "hourly cap" in as_ada.get("/c/forum/").text
    with later(minutes=61):
        assert forum.post(RUDE).status == "removed"


def test_the_policy_never_overrules_a_person_on_the_same_text(forum, ana):
    comment = forum.post(RUDE)
    keep(ana, comment)
    forum.set(remove_threshold=0.7)

    assert score_again(comment).status == "visible"
    assert forum.edit(forum.edit(comment, FINE), RUDE).status == "visible"
    assert forum.queue() == []


def test_a_decision_made_before_the_score_stands(forum, ana):
    forum.set(remove_threshold=0.7)
    comment = forum.send(RUDE)
    keep(ana, comment)

    score_all()

    assert fresh(comment).status == "visible"


def test_scoring_old_text_again_may_open_a_case_but_never_hides_it(forum):
    forum.set(review_threshold=1)
    comment = forum.post(RUDE)
    forum.set(review_threshold=0.5, hold_threshold=0.6, remove_threshold=0.7)

    comment = score_again(comment)

    assert comment.status == "visible"
    assert comment.open_case
    assert comment.revision.scores.count() == 2
