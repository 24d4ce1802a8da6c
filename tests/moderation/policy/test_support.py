"""A person at risk reaches a moderator, and no score hides them."""

from moderation.authors.marks import mark_author
from tests.helpers import AT_RISK, RUDE, events, fresh, with_token
from tests.tab import Tab

DESK = "/c/forum/"


def test_a_person_at_risk_reaches_a_moderator_first_and_is_never_removed_for_it(forum, ana):
    forum.post(RUDE)
    forum.set(review_threshold=0.01, hold_threshold=0.01, remove_threshold=0.01)
    mark_author(ana, forum.post(author="tom").author, "trusted")

    for comment in forum.post(AT_RISK, author="tom"), forum.post(f"{AT_RISK} You fucking idiots."):
        assert (comment.status, comment.decision) == ("visible", None)
        assert (comment.open_case.cause, bool(comment.open_case.urgent_since)) == (
            "self_harm",
            True,
        )
    assert AT_RISK in forum.queue()[0].revision.text


def test_the_admins_message_reaches_the_platform_with_a_keep(forum, as_ada, as_ana, platform):
    Tab(as_ada, f"{DESK}settings/support/").press("Save", support_message="Ring 116 123.")
    comment = forum.post(AT_RISK)
    desk = Tab(as_ana, DESK)
    assert ("may be at risk" in desk.text, "to be removed" in desk.text) == (True, False)

    first, second = (desk.press("Keep and send support") for _ in range(2))

    assert ("on its way" in first.text, second.response.status_code) == (True, 409)
    told = [(e["kind"], e["status"], e["support"]) for e in events(platform)[1:]]
    assert told == [("decided", "visible", None), ("supported", "visible", "Ring 116 123.")]
    assert fresh(comment).decision.verdict == "keep"


def test_a_program_can_send_support_but_not_with_a_removal(forum, ana, platform):
    forum.post(AT_RISK)
    api = with_token(ana)
    case = api.post("/api/v1/queue/next", {"community": "forum"}).json()

    answers = [
        api.post(
            f"/api/v1/cases/{case['id']}/decision",
            {"verdict": verdict, "version": case["version"], "support": True},
        )
        for verdict in ("remove", "keep")
    ]

    assert [answer.status_code for answer in answers] == [400, 201]
    assert "helpline" in events(platform)[-1]["support"]


def test_scoring_says_flagged_though_the_score_is_low(platform):
    (result,) = platform.post("/api/v1/score", {"texts": [AT_RISK]}).json()["results"]

    assert (result["flagged"], result["score"] < 0.5 < result["categories"]["self_harm"]) == (
        True,
        True,
    )
