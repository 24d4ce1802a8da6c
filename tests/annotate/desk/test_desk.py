import re
from itertools import product

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.cases.claims import claim_next
from moderation.intake.delete import delete_comment
from moderation.models import Label
from moderation.privacy.erase import erase_author
from tests.helpers import FINE, RUDE, THREAT, chatter, fresh, remove

DESK = "/c/forum/"


def submit(client, page, verdict):
    """Post the desk's form as a browser would."""
    fields = {
        "seen": re.findall(r'name="seen" value="([^"]+)"', page),
        "wave": re.findall(r'name="wave" value="([^"]+)"[^>]* checked', page),
        "verdict": verdict,
    }
    return client.post(re.search(r'action="([^"]+/decide/[^"]*)"', page)[1], fields)


def test_one_screen_holds_the_text_its_context_and_its_score(forum, as_ana, ana):
    remove(ana, forum.post("An earlier lapse", author="tom"))
    forum.post("What the thread is about", id="parent", author="ann", thread="t")
    comment = forum.post("Nice one", author="tom", thread="t", parent="parent")
    forum.report(forum.edit(comment, "Nice one, idiot"), note="Not the first time")

    page = as_ana.get(DESK).text

    for part in [
        "<mark>idiot</mark>",
        "What the thread is about",
        "An earlier lapse",
        "<strong>1</strong> removed",
        "Not the first time",
        "<ins>",
        "to be removed",
    ]:
        assert part in page


def test_a_decision_answers_with_the_next_case(forum, as_ana):
    forum.post(THREAT)
    forum.reported(FINE)

    page = submit(as_ana, as_ana.get(DESK).text, "remove").text

    assert FINE in page
    assert "The work is done" in submit(as_ana, page, "keep").text


def test_when_colleagues_hold_every_case_the_desk_says_so(forum, as_ana, ben):
    forum.post(RUDE)
    claim_next(ben)

    page = as_ana.get(DESK).text

    assert "Your colleagues are working on 1 case" in page
    assert "The work is done" not in page


def test_a_deleted_comments_case_says_so_and_can_still_be_decided(forum, community, as_ana):
    comment = forum.reported(FINE)
    delete_comment(community, comment.pk)

    page = as_ana.get(DESK).text

    assert "The platform has deleted this comment" in page
    assert FINE in page
    assert submit(as_ana, page, "remove").status_code == 200
    assert fresh(comment).status == "deleted"


def test_deciding_a_comment_that_was_just_erased_is_a_409(forum, community, as_ana):
    forum.reported(FINE, author="tom")
    page = as_ana.get(DESK).text
    erase_author(community, "tom")

    answer = submit(as_ana, page, "remove")

    assert (answer.status_code, FINE in answer.text) == (409, False)


@pytest.mark.slow
def test_two_thousand_copies_take_one_look_one_decision_and_one_undo(forum, community, as_ana):
    spam = forum.post_many(
        f"Cheap watches, only ${n} at https://shop.test/{n}" for n in range(2000)
    )
    forum.report(spam[0])

    page = as_ana.get(DESK).text
    assert "1,999 more like it" in page
    page = submit(as_ana, page, "remove").text
    assert community.comments.filter(status="removed").count() == 2000
    assert Label.objects.count() == 1

    as_ana.post(re.search(r'action="([^"]+/undo/[^"]+)"', page)[1])
    assert community.comments.filter(status="visible").count() == 2000


def test_a_copy_that_says_not_does_not_ride_along(forum, as_ana):
    text = "I think that the new moderator is {}a complete fraud"
    shown, copy, opposite = forum.post_many([text.format(""), text.format(""), text.format("not ")])
    forum.report(shown, reason="threat")

    page = as_ana.get(DESK).text
    submit(as_ana, page, "remove")

    assert "worded differently" in page
    assert (fresh(copy).status, fresh(opposite).status) == ("removed", "visible")


def test_the_worst_text_is_veiled_and_slurs_are_masked_on_request(forum, as_ana):
    forum.post(f"{THREAT} You r3tard.")
    assert 'class="veil"' not in as_ana.get(DESK).text

    as_ana.post(f"{DESK}wellness/", {"veils_worst": "on", "masks_slurs": "on"})

    page = as_ana.get(DESK).text
    assert 'class="veil"' in page
    assert re.search(r'class="slur"[^>]*><span>r3tard', page)


@pytest.mark.parametrize("path", ["", "comments/", "comments/?q=again", "history/", "overview/"])
def test_a_page_costs_the_same_queries_for_one_comment_as_for_many(forum, as_ada, ana, path):
    forum.set(guide="")

    def add(texts):
        comments = forum.post_many(texts, author="tom", thread="t")
        for comment in comments:
            forum.report(comment)
        for comment in comments[::2]:
            remove(ana, comment)
        as_ada.get(DESK + path)
        with CaptureQueriesContext(connection) as queries:
            as_ada.get(DESK + path)
        return len(queries)

    assert add(chatter(2, "again")) == add(chatter(40, "again", seed=1)) <= 31


def test_a_wave_with_many_wordings_has_a_short_page_and_is_decided_whole(forum, as_ana):
    endings = ("".join(letters) for letters in product("bcdfgh", repeat=3))
    copies = forum.post_many([f"{RUDE} Go away and stay there q{ending}" for ending in endings])

    page = as_ana.get(DESK).text
    submit(as_ana, page, "remove")

    assert page.count('name="wave"') == 51
    assert "more wordings" in page
    assert {fresh(copy).status for copy in copies} == {"removed"}
