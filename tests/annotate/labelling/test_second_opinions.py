import pytest

from annotate.labelling.answers import answer, settle, take_item
from annotate.labelling.second_opinions import draw_second_opinions, set_share
from moderation.review.undo import undo
from tests.helpers import RUDE, fresh, remove, taught


@pytest.fixture
def check_all(community):
    set_share(community, 1)


def check(member, value):
    draw_second_opinions()
    item = take_item(member, None)
    answer(member, item, value)
    return fresh(item)


def test_a_second_opinion_goes_blind_to_someone_else(forum, check_all, ana, ben, as_ana):
    comment = forum.post(RUDE)
    remove(ben, comment)
    draw_second_opinions()

    assert take_item(ben, None) is None
    assert "Do 1 spot check" in as_ana.get("/c/forum/").text
    assert "ben" not in as_ana.get("/c/forum/labelling/spot-checks/").text
    assert check(ana, True).state == "agreed"
    assert forum.community.labels.count() == 1


def test_a_disputed_decision_stands_until_an_admin_overturns_it(forum, check_all, ana, ben, ada):
    comment = forum.post(RUDE)
    remove(ben, comment)

    item = check(ana, False)
    assert (item.state, fresh(comment).status) == ("disputed", "removed")

    settle(ada, item, False)
    assert (fresh(comment).status, taught(forum.community)) == ("visible", {RUDE: False})


def test_an_undone_decision_needs_no_second_opinion(forum, check_all, ana, ben):
    decision = remove(ben, forum.post(RUDE))
    draw_second_opinions()

    undo(ben, decision.batch)

    assert take_item(ana, None) is None
