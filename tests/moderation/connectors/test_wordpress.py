import json

from moderation.connectors.trouble import trouble
from moderation.models import Connection
from moderation.review.undo import undo
from tests.helpers import FINE, RUDE, chatter, fresh, keep, remove, taught
from tests.moderation.connectors.platforms import OnWordPress
from tests.tab import Tab


def test_past_approvals_and_spam_teach_and_what_waits_gets_a_case(blog, as_ada, forum):
    texts = chatter(124)
    statuses = ["1"] * 120 + ["spam", "spam", "trash", "0"]
    rows = (
        {"comment_content": t, "comment_approved": s} for t, s in zip(texts, statuses, strict=True)
    )
    blog.php(
        f"foreach (json_decode('{json.dumps(list(rows))}', true) as $row)"
        " wp_insert_comment($row + ['comment_post_ID' => 1]);"
    )
    OnWordPress(blog, as_ada).work()
    assert taught(forum.community) == dict.fromkeys(texts[:120], False) | dict.fromkeys(
        texts[120:122], True
    )
    assert [comment.revision.text for comment in forum.queue()] == [texts[-1]]


def test_keep_approves_what_wordpress_held_and_an_undo_holds_it_again(on_wordpress, blog, ana):
    on_wordpress.staff(id := blog.write(FINE), "hold")
    decision = keep(ana, on_wordpress.comment(id))
    on_wordpress.work()
    assert blog.is_public(id)
    undo(ana, decision.batch)
    on_wordpress.work()
    assert blog.read(id)["status"] == "hold"


def test_what_staff_do_there_closes_the_case_and_teaches(on_wordpress, blog, forum, as_ana):
    comment = on_wordpress.comment(id := blog.write(RUDE))
    Tab(as_ana, "/c/forum/")
    for status, outcome in [("spam", "removed"), ("approve", "visible")]:
        on_wordpress.staff(id, status)
        assert on_wordpress.comment(id).status == outcome
        assert (forum.queue(), taught(forum.community)) == ([], {RUDE: status == "spam"})
    assert "WordPress staff" in Tab(as_ana, "/c/forum/history/").text
    blog.php(f"wp_delete_comment({id}, true);")
    on_wordpress.work()
    assert fresh(comment).status == "deleted"


def test_nothing_of_the_comment_is_lost_on_the_way_there_and_back(on_wordpress, blog, forum, ana):
    forum.set(hold_threshold=0.6)
    id = blog.write(f'{RUDE} 1 < 2 & "so" <a href="https://a.test/?a=1&b=2">on</a> \\o/ 😀')
    before, comment = blog.read(id), on_wordpress.comment(id)
    assert comment.revision.text.endswith('1 < 2 & "so" on \\o/ 😀 https://a.test/?a=1&b=2')
    for decide in (remove, keep):
        decide(ana, comment)
        on_wordpress.work()
    assert blog.read(id) == before
    assert comment.revisions.count() == 1


def test_a_site_with_no_trash_has_a_removal_held_and_not_destroyed(on_wordpress, blog, ana):
    remove(ana, on_wordpress.comment(id := blog.write(RUDE)))
    (blog.root / "no-trash").touch()
    try:
        on_wordpress.work()
    finally:
        (blog.root / "no-trash").unlink()
    assert blog.read(id)["status"] == "hold"


def test_a_wrong_password_is_explained(on_wordpress):
    Connection.objects.update(secret="wrong")
    on_wordpress.work()
    assert "application password" in trouble(Connection.objects.get())


def test_the_page_does_not_say_that_a_ban_was_made_there(on_wordpress, blog, as_ana):
    author = on_wordpress.comment(blog.write(RUDE)).author
    after = Tab(as_ana, f"/c/forum/authors/{author.pk}/").press("Apply", kind="ban", reason="No")
    assert "WordPress cannot ban anyone" in after.text
