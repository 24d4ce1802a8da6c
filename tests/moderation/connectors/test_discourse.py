import pytest

from moderation.authors.sanctions import sanction, undo_sanction
from moderation.connectors.connections import set_mode
from moderation.models import Connection
from moderation.review.decide import decide
from moderation.review.undo import undo
from tests.helpers import (
    AT_RISK,
    FINE,
    RUDE,
    chatter,
    deliver,
    fresh,
    keep,
    remove,
    score_all,
    seen,
    taught,
)
from tests.moderation.connectors.fake_discourse import BOT, KEY, Discourse


@pytest.fixture
def discourse(as_ada, settings):
    with Discourse() as fake:
        settings.PRIVATE_HOSTS = [fake.host]
        form = {"address": fake.url, "secret": KEY, "username": BOT}
        as_ada.post("/c/forum/settings/connections/new/discourse/", form)
        yield fake


@pytest.fixture
def live(discourse):
    set_mode(Connection.objects.get(), "live")
    return discourse


def poll():
    Connection.objects.update(polled_at=None, backoff_until=None)
    deliver()
    score_all()


def stored(community, post):
    poll()
    return community.comments.get(external_id=f"discourse/{post['id']}")


def test_posts_and_flags_arrive_once_and_private_messages_never(discourse, community):
    first = discourse.post(FINE)
    reply = discourse.post("Buy pills", reply_to_post_number=first["post_number"])
    discourse.flag(reply, type=8)
    discourse.flag(discourse.post(RUDE, private=True))

    poll()
    comment = stored(community, reply)

    assert community.comments.count() == 2
    assert (comment.parent, comment.author.name) == ("discourse/1", "tom")
    assert [(r.reporter.name, r.reason.slug) for r in comment.reports.all()] == [("rita", "spam")]


def test_no_post_is_missed_after_a_long_pause(discourse, community):
    stored(community, discourse.post(FINE))
    for text in chatter(230):
        discourse.post(text)

    poll()
    poll()

    assert community.comments.count() == 231


def test_past_flag_decisions_become_labels(discourse, community):
    labels = {text: number % 3 > 0 for number, text in enumerate(chatter(24))}
    for text, agreed in labels.items():
        discourse.flag(
            discourse.post(text, hidden=agreed), status="approved" if agreed else "rejected"
        )

    poll()
    poll()

    assert taught(community) == labels


def test_a_trial_shows_what_it_would_have_done(discourse, community, ana, as_ada):
    remove(ana, stored(community, post := discourse.post(RUDE)))

    deliver()

    page = as_ada.get(f"/c/forum/settings/connections/{Connection.objects.get().pk}/").text
    assert "Delete the post" in page
    assert "Trial only" in page
    assert post["deleted_at"] is None
    assert {call.method for call in discourse.calls} == {"GET"}


@pytest.mark.parametrize("flagged", [False, True])
@pytest.mark.parametrize("number", [1, 2])
def test_remove_and_undo_are_carried_out_and_a_topic_keeps_its_replies(
    live, community, ana, flagged, number
):
    post = live.post(RUDE, post_number=number)
    if flagged:
        live.flag(post)

    decision = remove(ana, stored(community, post))
    deliver()
    assert (post["hidden"], bool(post["deleted_at"])) == (number == 1, number == 2)
    assert "pending" not in [one["status"] for one in live.reviewables.values()]

    undo(ana, decision.batch)
    deliver()
    assert (post["hidden"], post["deleted_at"]) == (False, None)


def test_keep_rejects_the_flags_and_restores_nothing_that_staff_deleted(live, community, ana):
    flagged, deleted = live.post(FINE), live.post(RUDE)
    live.flag(flagged)
    comments = [stored(community, post) for post in (flagged, deleted)]
    deleted["deleted_at"] = "2026-01-02T00:00:00.000Z"

    for comment in comments:
        keep(ana, comment)
    deliver()

    assert live.reviewables[flagged["id"]]["status"] == "rejected"
    assert deleted["deleted_at"]


def test_a_held_post_is_hidden_until_it_is_kept(live, forum, community, ana):
    forum.set(hold_threshold=0.6)
    comment = stored(community, post := live.post(RUDE))

    deliver()
    poll()
    assert post["hidden"]
    assert not comment.reports.exists()

    keep(ana, comment)
    deliver()
    assert not post["hidden"]


def test_a_wrong_key_or_a_site_that_is_no_forum_is_explained(discourse):
    connection = Connection.objects.get()
    Connection.objects.update(secret="wrong")
    poll()
    assert "Check the key" in fresh(connection).error

    discourse.answer = lambda call: (200, {"hello": "world"})
    poll()
    assert "not in the form" in fresh(connection).error


def test_sanctions_are_carried_out_on_the_forums_own_users(live, forum, community, ana):
    author, stranger = stored(community, live.post(RUDE)).author, forum.post(author="rita").author

    for kind in ("warn", "mute", "ban"):
        last = sanction(ana, author, kind, "Be kind", days=2)
    undo_sanction(ana, last)
    sanction(ana, stranger, "ban", "Not on this forum")
    deliver()

    assert [call.path for call in live.calls if call.method != "GET"] == [
        "/posts.json",
        *(f"/admin/users/2/{penalty}.json" for penalty in ("silence", "suspend", "unsuspend")),
    ]
    assert set(Connection.objects.get().deliveries.values_list("state", flat=True)) == {"delivered"}


def test_support_is_a_private_message(live, community, ana):
    comment = stored(community, live.post(AT_RISK))

    decide(ana, seen(comment), "keep", support=True)
    deliver()

    (call,) = [call for call in live.calls if call.method != "GET"]
    assert (call.path, b"findahelpline" in call.body) == ("/posts.json", True)
