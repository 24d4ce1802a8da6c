import random

import pytest

from moderation.cases.claims import claim_next
from moderation.cases.queue import waiting_count
from moderation.labels.standing import training_labels
from moderation.models import Case, ModelVersion
from tests.helpers import FINE, RUDE, THREAT, chatter, fresh, later, taught, with_token, work
from tests.tab import Tab

DESK = "/c/forum/"


def is_rude(text):
    return RUDE in text


@pytest.fixture(autouse=True)
def seeded():
    random.seed(0)


@pytest.fixture
def busy(forum):
    texts = [*chatter(30, RUDE), *chatter(120, seed=1)]
    forum.post_many(random.sample(texts, len(texts)))


@pytest.fixture
def quiet(forum):
    forum.post_many(chatter(20))


def test_at_most_one_case_in_four_teaches_and_none_is_backlog(busy, community, ana, as_ana):
    waiting = waiting_count(community)

    done = work(ana, is_rude, 20)

    assert [case.is_teaching for case in done] == [False, False, False, True] * 5
    assert waiting_count(community) == waiting - 15
    assert f"{waiting - 15} waiting" in Tab(as_ana, DESK).text


def test_their_chances_add_up_to_what_was_let_through(busy, community, ana):
    work(ana, is_rude)

    drawn = [label for label in training_labels(community) if not label.value]
    assert sum(label.sampling_weight for label in drawn) == pytest.approx(120, rel=0.4)


def test_they_thin_out_as_labels_grow(busy, forum, community, ana):
    version = ModelVersion.objects.create(
        community=community, number=1, manifest={"examples": 4500}
    )
    forum.set(live_model=version)

    assert [case.is_teaching for case in work(ana, is_rude, 10)] == [False] * 9 + [True]


def test_none_goes_before_an_urgent_or_a_reported_case(busy, forum, ana):
    work(ana, is_rude, 3)
    forum.post(THREAT)
    forum.reported(FINE)

    texts = [case.revision.text for case in work(ana, is_rude)]

    first = next(
        i for i, text in enumerate(texts) if not is_rude(text) and text not in (THREAT, FINE)
    )
    assert {THREAT, FINE} <= set(texts[:first])


def test_a_quiet_queue_gets_a_few_a_day(forum, ana):
    forum.set(review_threshold=1)
    forum.post_many(chatter(400))

    assert len(work(ana, is_rude)) == 5
    with later(hours=25):
        assert len(work(ana, is_rude)) == 5


def test_an_admin_can_turn_them_off(quiet, as_ada, ana):
    Tab(as_ada, f"{DESK}settings/spot-checks/").press("Save", serves_teaching_cases="")

    assert claim_next(fresh(ana)) is None


def test_the_desk_shows_one_blind_and_again_after_an_undo(quiet, community, as_ana):
    desk = Tab(as_ana, DESK)
    assert ("Its score is hidden" in desk.text, "%" in desk.text) == (True, False)
    comment = Case.objects.get().comment

    after = desk.press("Remove")
    assert (fresh(comment).status, taught(community)) == ("removed", {comment.revision.text: True})
    again = after.press("Undo")

    assert (fresh(comment).status, taught(community)) == ("visible", {})
    assert "Its score is hidden" in again.text
    assert (waiting_count(community), desk.press("Keep").response.status_code) == (0, 409)
    again.press("Keep")
    assert [label.chance for label in training_labels(community)] == [Case.objects.get().chance]


def test_a_program_gets_one_blind_and_decides_it_with_the_usual_call(quiet, ana, ben):
    api = with_token(ana)
    case, again = (api.post("/api/v1/queue/next", {"community": "forum"}).json() for _ in range(2))
    assert (case["kind"], case["comment"]["score"], again["id"]) == ("teaching", None, case["id"])
    assert claim_next(ben) is None

    sent = {"verdict": "remove", "version": case["version"]}
    answers = [api.post(f"/api/v1/cases/{case['id']}/decision", sent) for _ in range(2)]

    assert [answer.status_code for answer in answers] == [201, 409]
    assert answers[0].json()["status"] == "removed"


def test_one_that_is_edited_meanwhile_is_not_decided_or_given_again(quiet, forum, as_ana, ana):
    desk = Tab(as_ana, DESK)
    forum.edit(Case.objects.get().comment, FINE)

    assert desk.press("Remove").response.status_code == 409
    assert claim_next(ana) is None


def test_one_that_is_reported_meanwhile_becomes_backlog_and_keeps_its_chance(
    quiet, forum, community, ana
):
    drawn = Case.objects.get(pk=claim_next(ana))
    forum.report(drawn.comment)
    assert waiting_count(community) == 1

    assert [case.cause for case in work(ana, bool)] == ["report"]
    assert [label.chance for label in training_labels(community)] == [drawn.chance]
    assert waiting_count(community) == 0


def test_one_can_be_skipped_or_escalated(forum, community, as_ana, as_ben):
    forum.post_many(chatter(60))

    assert "The work is done" in Tab(as_ana, DESK).press("Skip").text
    Tab(as_ben, DESK).press("Escalate")

    assert [comment.open_case.escalated for comment in forum.queue()] == [True]
    assert waiting_count(community) == 1


def test_automatic_removals_are_checked_too_and_keep_restores_one(forum, ana):
    forum.set(remove_threshold=0.5)
    forum.post_many(chatter(20, RUDE))

    done = work(ana, lambda text: False)

    assert [fresh(case.comment).status for case in done] == ["visible"] * 2
