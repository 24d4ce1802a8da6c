from annotate.labelling import answers
from annotate.labelling.second_opinions import draw_second_opinions, set_share
from moderation.cases.claims import claim_next
from moderation.review.undo import undo
from tests.helpers import RUDE, THREAT, chatter, keep, later, remove, with_token
from tests.tab import Tab


def overview(member):
    return with_token(member).get("/api/v1/overview?community=forum").json()


def test_the_share_met_counts_late_and_overdue_cases_and_no_undone_one(forum, ana, ada, as_ada):
    forum.set(urgent_target_minutes=10, target_minutes=30)
    first, second, _ = forum.post_many([THREAT] * 3)
    other = forum.post(RUDE)
    undo(ana, remove(ana, first).batch)
    remove(ana, first)
    with later(minutes=11):
        for comment in (second, other):
            remove(ana, comment)
        targets, page = overview(ada)["targets"], Tab(as_ada, "/c/forum/overview/").text
    assert [targets["urgent"][name] for name in ("met", "missed", "overdue")] == [1, 1, 1]
    assert targets["other"]["share_met"] == 1
    assert "Urgent cases within 10 minutes 33%" in page


def test_each_moderators_work_is_counted(forum, community, ana, ben, ada):
    set_share(community, 1)
    comments = [forum.reported(text) for text in chatter(2)]
    claim_next(ana)
    with later(seconds=20):
        claim_next(ana)
    with later(seconds=30):
        for comment in comments:
            remove(ana, comment)
    draw_second_opinions()
    for value in (True, False):
        answers.answer(ben, answers.take_item(ben, None), value)
    keep(ada, comments[0])
    hers, other = overview(ada)["moderators"]
    assert (hers["name"], hers["decisions"], round(hers["handling_seconds"], -1)) == ("ana", 2, 30)
    assert (hers["agreement"], hers["reversals"], other["reversals"]) == (0.5, 1, 0)


def test_a_moderator_is_not_given_the_overview(ana):
    assert with_token(ana).get("/api/v1/overview?community=forum").status_code == 403
