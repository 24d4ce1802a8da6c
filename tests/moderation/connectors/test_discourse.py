import pytest

from moderation.authors.sanctions import sanction
from moderation.connectors.trouble import trouble
from moderation.models import Connection, Delivery
from moderation.review.decide import decide
from tests.helpers import AT_RISK, FINE, RUDE, chatter, fresh, keep, remove, seen, taught
from tests.moderation.connectors.fake_discourse import STAFF_ONLY, THEN


@pytest.fixture
def there(on_discourse):
    return on_discourse


def warning():
    return trouble(Connection.objects.get())


def test_replies_titles_and_flags_arrive_and_nothing_that_is_private(there, discourse, community):
    topic, first = discourse.post(FINE, title=RUDE), discourse.post(FINE)
    reply = discourse.post("Buy pills", reply_to_post_number=first["post_number"])
    for post in (topic, reply, *(discourse.post(RUDE, category=one) for one in (None, STAFF_ONLY))):
        discourse.flag(post, type=8)
    comment = there.comment(reply)
    assert community.comments.filter(is_account=False).count() == 3
    assert (comment.parent, comment.channel) == (f"discourse/{first['id']}", "General")
    assert [(r.reporter.display_name, r.reason.slug) for r in comment.reports.all()] == [
        ("rita", "spam")
    ]
    assert [one.text for one in there.comment(topic).revisions.all()] == [f"{RUDE}\n\n{FINE}"]


def test_a_post_that_was_moved_among_the_staff_is_left_alone(there, discourse, ana):
    remove(ana, there.comment(post := discourse.post(RUDE, title="Hello")))
    discourse.topics[post["topic_id"]]["category_id"] = STAFF_ONLY
    there.work()
    assert (post["raw"], Delivery.objects.get().state) == (RUDE, "skipped")


@pytest.mark.parametrize("hidden_by_flags", [False, True])
@pytest.mark.parametrize("holds", [False, True])
@pytest.mark.parametrize("title", [None, "A rude title"])
def test_neither_a_month_nor_an_edit_changes_what_was_taken_down(
    there, discourse, forum, ana, title, holds, hidden_by_flags
):
    forum.set(hold_threshold=0.6 if holds else None)
    post = discourse.post(RUDE, title, hidden=hidden_by_flags)
    reply = discourse.post(FINE, topic_id=post["topic_id"])
    discourse.flag(post)
    comment = there.comment(post)
    if not holds:
        remove(ana, comment)
    there.work()
    discourse.author_edits(post, f"{RUDE} Still here.")
    discourse.a_month_passes()
    assert not any(there.shows(post, text) for text in (RUDE, f"{RUDE} Still here.", title))
    assert there.shows(reply, FINE)
    keep(ana, comment)
    there.work()
    assert all(there.shows(post, text) for text in (RUDE, title or RUDE))
    assert (post["locked"], warning()) == (False, "")


def test_what_the_first_release_hid_is_saved_from_being_destroyed(there, discourse, ana):
    Connection.objects.update(mode="trial")
    remove(ana, there.comment(post := discourse.post(RUDE, "Hello")))
    there.work()
    post["hidden"] = True
    Connection.objects.update(mode="live", progress={})
    there.work()
    discourse.a_month_passes()
    assert (post["deleted_at"], there.shows(post, RUDE)) == (None, False)


def test_keep_rejects_the_flag_and_not_the_posts_other_reviewable(there, discourse, ana):
    discourse.flag(post := discourse.post(FINE))
    keep(ana, there.comment(post))
    there.work()
    assert discourse.reviewables[post["id"]]["status"] == "rejected"


def test_only_past_flags_that_judged_todays_text_become_labels(there, discourse, community):
    gone = {"deleted_at": THEN}
    past = [
        ("approved", 4, {"hidden": True}, True),
        ("approved", 8, gone, True),
        ("rejected", 4, {}, False),
        ("approved", 4, {}, None),
        ("approved", 3, {"hidden": True}, None),
        ("approved", 4, gone | {"user_deleted": True}, None),
        ("approved", 4, {"hidden": True, "version": 2}, None),
        ("rejected", 4, {"version": 2}, None),
    ] * 3
    texts = chatter(len(past))
    for text, (status, type, state, _) in zip(texts, past, strict=True):
        discourse.flag(discourse.post(text, **state), type=type, status=status)
    Connection.objects.update(progress={})
    there.work()
    there.work()
    wanted = {text: row[-1] for text, row in zip(texts, past, strict=True) if row[-1] is not None}
    assert taught(community) == wanted


def test_a_trial_shows_what_it_would_have_done(there, discourse, ana, as_ada):
    Connection.objects.update(mode="trial")
    remove(ana, there.comment(discourse.post(RUDE)))
    there.work()
    page = as_ada.get(f"/c/forum/settings/connections/{Connection.objects.get().pk}/").text
    assert all(said in page for said in ("Remove the comment", "Trial only"))
    assert {call.method for call in discourse.calls} == {"GET"}


def test_a_wrong_key_or_a_site_that_is_no_forum_is_explained(there, discourse):
    Connection.objects.update(secret="wrong")
    there.work()
    assert "Check the key" in warning()
    discourse.answer = lambda call: (200, {"hello": "world"})
    there.work()
    assert "not in the form" in warning()


def test_a_ban_follows_a_new_name_and_spares_a_namesake_elsewhere(there, discourse, forum, ana):
    author, namesake = there.comment(discourse.post(RUDE)).author, forum.post(author="tom").author
    discourse.users[2]["username"] = "thomas"
    sanction(ana, namesake, "mute", "Not on this forum", days=1)
    sanction(ana, author, "ban", "Spam")
    there.work()
    assert there.sanctions() == {"ban"}


def test_a_ban_of_someone_who_is_gone_is_not_shown_as_delivered(there, discourse, ana):
    sanction(ana, there.comment(post := discourse.post(RUDE)).author, "ban", "Spam")
    del discourse.users[2], discourse.posts[post["id"]]
    there.work()
    assert Delivery.objects.get().state == "skipped"


def test_a_ban_waits_for_the_end_of_the_staffs_shorter_one(there, discourse, ana):
    there.staff_bans()
    discourse.users[2]["suspended_till"] = "2999-01-01T00:00:00Z"
    sanction(ana, there.comment(discourse.post(RUDE)).author, "ban", "Spam")
    there.work()
    assert "staff's own ban stands" in warning()
    discourse.users[2]["suspended_till"] = None
    there.work()
    assert (there.sanctions(), warning()) == ({"ban"}, "")


def test_an_author_whom_the_first_release_stored_by_name_stays_one_person(there, discourse, forum):
    earlier = forum.post(id="discourse/900", author="tom").author
    assert there.comment(discourse.post(FINE)).author == earlier
    assert fresh(earlier).external_id == "discourse/2"


def test_support_is_a_private_message(there, discourse, ana):
    decide(ana, seen(there.comment(discourse.post(AT_RISK))), "keep", support=True)
    there.work()
    assert ["findahelpline" in text for text in discourse.messages] == [True]
