import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderation.models import Decision
from moderation.review.escalate import escalate
from tests.helpers import FINE, RUDE, THREAT, chatter, fresh, keep, remove

LIST = "/c/forum/comments/"


def listed(client, **query):
    return [row.comment for row in client.get(LIST, query).context["rows"]]


def test_each_filter_narrows_the_list(forum, as_ana, ana, ben):
    threat = forum.post(THREAT, author="tom")
    rude = forum.post(RUDE, thread="t")
    spam = forum.post("See you there")
    kept = forum.post(FINE)
    forum.report(spam, reason="spam")
    keep(ben, kept)
    escalate(ana, rude.case_id, rude.version, "")

    assert listed(as_ana) == [threat, rude, spam]
    assert listed(as_ana, everything="on") == [kept, spam, rude, threat]
    assert listed(as_ana, decided_by=ben.user_id) == [kept]
    for scope in ({}, {"everything": "on"}):
        assert listed(as_ana, **scope, reason="spam") == [spam]
        assert listed(as_ana, **scope, category="threat") == [threat]
        assert set(listed(as_ana, **scope, score=0.5)) == {threat, rude}
        assert listed(as_ana, **scope, author="tom") == [threat]
        assert listed(as_ana, **scope, thread="t") == [rude]
        assert listed(as_ana, **scope, escalated="on") == [rude]


def test_search_finds_current_text_in_this_community_alone(forum, elsewhere, as_ana):
    elsewhere.post("A Café on the ridge")
    edited = forum.edit(forum.post("A café by the river"), "A bakery by the river")
    found = forum.post("The café on the ridge, привет")

    assert listed(as_ana, q="CAFÉ") == listed(as_ana, q="ridge Привет") == [found]
    assert listed(as_ana, q="bakery") == [edited]
    assert listed(as_ana, q="ridge bakery") == []


@pytest.mark.parametrize("query", ["hidden", "shop.test", "deal", "笨蛋", "STRASSE"])
def test_search_sees_into_markup_links_and_scripts_without_spaces(forum, as_ana, query):
    comment = forum.post("<b hidden> https://shop.test/big-deal 你是笨蛋吗 Straße")

    assert listed(as_ana, q=query) == [comment]


def test_a_search_for_no_word_finds_nothing(forum, as_ana):
    forum.post(FINE)

    assert listed(as_ana, q="!!!") == []


@given(
    name=st.sampled_from(["q", "author", "thread", "score", "reason", "decided_by", "after"]),
    value=st.text() | st.sampled_from(['"', "a OR b", "NEAR(", "*", "a:*", "' --", "9" * 30]),
)
def test_no_query_breaks_the_list(as_ana, name, value):
    assert as_ana.get(LIST, {name: value}).status_code == 200


@pytest.mark.parametrize("query", [{}, {"everything": "on"}, {"q": "again"}])
def test_paging_meets_every_comment_once(forum, as_ana, query):
    comments = forum.post_many(chatter(35, "again"))
    for comment in comments:
        forum.report(comment)

    after = as_ana.get(LIST, query).context["after"]
    found = listed(as_ana, **query) + listed(as_ana, **query, after=after)

    assert sorted(comment.pk for comment in found) == [comment.pk for comment in comments]


def test_a_wave_is_one_row(forum, as_ana):
    forum.post_many([RUDE] * 3)

    assert [row.copies for row in as_ana.get(LIST).context["rows"]] == [3]


def test_a_bulk_decision_is_undone_as_one(forum, as_ana):
    comments = forum.post_many([RUDE, THREAT])

    page = as_ana.post(
        LIST, {"seen": [f"{c.pk}:{c.version}" for c in comments], "verdict": "remove"}
    )
    assert {fresh(comment).status for comment in comments} == {"removed"}

    as_ana.post(re.search(r'action="([^"]+/undo/[^"]+)"', page.text)[1])
    assert len(forum.queue()) == 2


def test_a_saved_queue_is_worked_through_and_deleting_it_loses_no_case(forum, community, as_ana):
    forum.post(THREAT)
    spam = forum.post("See you there")
    forum.report(spam, reason="spam")

    as_ana.post("/c/forum/queues/?reason=spam", {"name": "Spam"})
    queue = community.saved_queues.get()
    assert as_ana.get(f"/c/forum/?{queue.query}").context["card"].comment == spam

    as_ana.post(f"/c/forum/queues/{queue.pk}/delete/")
    assert (community.saved_queues.count(), len(forum.queue())) == (0, 2)


def test_a_colleagues_decision_is_reversed_from_the_history(forum, as_ana, ben):
    comment = forum.post(RUDE)
    decision = remove(ben, comment)

    as_ana.post(f"/c/forum/history/{decision.pk}/reverse/", {"version": fresh(comment).version})

    assert fresh(comment).status == "visible"
    assert Decision.objects.count() == 2
    assert "No longer stands" in as_ana.get("/c/forum/history/").text


def test_the_overview_counts_what_happened(forum, as_ada, ana):
    rude, threat, *_ = forum.post_many([RUDE, THREAT, FINE, "What a moron you are"])
    remove(ana, threat)
    keep(ana, rude)
    keep(ana, forum.reported("See you there"))

    charts = {c.title: c.headline for c in as_ada.get("/c/forum/overview/").context["charts"]}

    assert (charts["Arrivals"], charts["Backlog"]) == ("5", "1")
    assert (charts["Share removed"], charts["Model flags confirmed"]) == ("33%", "50%")
