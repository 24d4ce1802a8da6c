import pytest

from tests.helpers import RUDE, keep, remove, score_all, taught
from tests.tab import Tab


@pytest.fixture
def post(platform, community):
    def post(id, picture, **more):
        sent = {"id": id, "attachments": [{"url": f"https://cdn.test/{picture}.png"}], **more}
        assert platform.post("/api/v1/comments", sent).status_code == 202
        score_all()
        return community.comments.get(external_id=id)

    return post


@pytest.mark.parametrize("text", [{}, {"text": ""}, {"text": None}])
def test_a_picture_alone_is_stored_listed_and_not_checked(post, forum, platform, as_ana, text):
    forum.report(post("1", "cat", **text))
    score_all()
    answer = platform.get("/api/v1/comments/1").json()
    assert (answer["checked"], answer["attachments"]) == (
        False,
        [{"url": "https://cdn.test/cat.png"}],
    )
    desk = Tab(as_ana, "/c/forum/")
    assert "Attachment not checked" in desk.text
    assert not desk.html.select("main img, main iframe")
    assert "cat.png" in as_ana.get(desk.html.select_one("[data-picture]")["data-picture"]).text


def test_a_comment_with_nothing_in_it_is_refused(platform):
    answer = platform.post("/api/v1/comments", {"id": "1", "text": "", "attachments": []})
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, "text")


def test_another_picture_under_a_kept_text_is_an_edit(post, ana):
    keep(ana, post("1", "cat", text="look at this"))
    assert post("1", "cat", text="look at this").decision
    swapped = post("1", "gore", text="look at this")
    assert (swapped.revision.number, swapped.decision) == (2, None)


def test_the_same_words_over_other_pictures_are_not_decided_together(post, forum, as_ana):
    for picture in ("cat", "gore"):
        forum.report(post(picture, picture, text="look at this, I took it on Sunday morning"))
    Tab(as_ana, "/c/forum/").press("Keep")
    assert len(forum.queue()) == 1


def test_a_removal_for_a_picture_teaches_nothing_of_its_words(post, forum, community, ana):
    remove(ana, post("1", "gore", text="look at this"))
    remove(ana, post("2", "cat", text=RUDE))
    assert taught(community) == {RUDE: True}
    assert not forum.post("look at this").open_case
