import random

import pytest

from annotate.analytics.accuracy import accuracy
from annotate.analytics.forecast import forecast
from annotate.labelling.answers import answer, settle, take_item, undo_answer
from annotate.labelling.spot_checks import MOST_WAITING, draw_spot_checks, set_shares
from annotate.models import Item
from moderation.labels.standing import training_labels
from moderation.review.undo import undo
from tests.helpers import CLEARED, FINE, RUDE, chatter, fresh, keep, remove, taught


@pytest.fixture
def check_all(community):
    set_shares(community, audit=1, second_opinion=1)


def check(member, value):
    draw_spot_checks()
    item = take_item(member, None)
    answer(member, item, value)
    return fresh(item)


def test_a_share_of_what_was_let_through_is_drawn_once_with_its_chance(forum, community):
    set_shares(community, audit=0.2)
    forum.post_many([*chatter(300), *[RUDE] * 50])

    for _ in range(2):
        draw_spot_checks(random.Random(0))

    items = Item.objects.all()
    assert 40 < len(items) < 80
    assert sum(1 / item.chance for item in items) == pytest.approx(300, rel=0.3)
    assert not items.filter(revision__text=RUDE).exists()


def test_drawing_pauses_while_many_wait(forum, check_all):
    for seed in range(2):
        forum.post_many(chatter(MOST_WAITING + 5, seed=seed))
        draw_spot_checks()

    assert Item.objects.count() == MOST_WAITING


def test_an_audit_that_finds_abuse_removes_it_and_an_undo_restores_it(forum, check_all, ana):
    comment = forum.post(CLEARED)
    assert list(comment.score.stages) == ["tiered"]

    item = check(ana, True)
    assert fresh(comment).status == "removed"
    assert [(label.value, label.chance) for label in training_labels(forum.community)] == [
        (True, 1)
    ]

    undo_answer(ana, item)
    assert (fresh(comment).status, taught(forum.community)) == ("visible", {})


def test_an_audit_never_acts_on_text_that_has_changed(forum, check_all, ana):
    comment = forum.post(FINE)
    draw_spot_checks()
    forum.edit(comment, "Something else")

    check(ana, True)

    assert fresh(comment).status == "visible"


def test_an_audit_restores_a_wrong_automatic_removal(forum, community, check_all, ana):
    forum.set(remove_threshold=0.7)
    comment = forum.post(RUDE)

    check(ana, False)

    assert fresh(comment).status == "visible"
    assert accuracy(community).wrongly_removed.share == 1


def test_missed_abuse_is_weighed_by_the_chance_of_being_drawn(forum, community, check_all, ana):
    forum.post_many([FINE, FINE + " Really."])
    abuse, fine = check(ana, True), check(ana, False)

    for item, chance in [(abuse, 0.09), (fine, 0.01)]:
        Item.objects.filter(pk=item.pk).update(chance=chance)

    found = accuracy(community)
    assert (found.missed.share, found.let_through) == (pytest.approx(0.1), 2)


def test_a_second_opinion_goes_blind_to_someone_else(forum, check_all, ana, ben, as_ana):
    comment = forum.post(RUDE)
    remove(ben, comment)
    draw_spot_checks()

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
    draw_spot_checks()

    undo(ben, decision.batch)

    assert take_item(ana, None) is None


def test_the_forecast_counts_cases_and_learns_from_decisions(forum, community, ana):
    rude = forum.post_many(chatter(40, RUDE))
    forum.post_many(chatter(60, seed=1))
    before = forecast(community)

    for comment in rude:
        keep(ana, comment)

    assert (before.above[0], before.above[50]) == (100, 40)
    assert forecast(community).abuse_above[50] < before.abuse_above[50] / 3
