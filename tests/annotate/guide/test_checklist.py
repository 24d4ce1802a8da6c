from annotate.guide.checklist import checklist
from moderation.accounts.members import add_member
from moderation.policy.rules import add_rule
from moderation.review.undo import undo
from tests.helpers import MARKUP, chatter, fresh, keep


def ticks(client):
    page = client.get("/c/forum/").text
    return page.count("ticked done") if 'id="guide"' in page else None


def test_each_step_is_ticked_by_what_was_done_and_then_the_list_goes(community, forum, ada, as_ada):
    assert ticks(as_ada) == 0
    comments = forum.post_many(chatter(25))
    assert ticks(as_ada) == 1
    add_rule(community, "Be kind")
    assert ticks(as_ada) == 2
    add_member(community, "ana")
    *_, last = [keep(ada, comment) for comment in comments]
    assert ticks(as_ada) is None

    undo(ada, last.batch)

    assert (ticks(as_ada), checklist(community).decided) == (3, 24)


def test_only_admins_see_it_and_one_can_hide_it_for_all(community, as_ada, as_ana):
    assert ticks(as_ana) is None

    for _ in range(2):
        assert as_ada.post("/c/forum/guide/hide/").url == "/c/forum/"

    assert (ticks(as_ada), fresh(community).guide) == (None, "")
    assert as_ada.get("/c/forum/guide/").text.strip() == ""


def test_the_communitys_name_stays_text(forum, as_ada):
    forum.set(name=MARKUP)

    assert "<script>document" not in as_ada.get("/c/forum/guide/").text
