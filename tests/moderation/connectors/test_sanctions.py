import pytest

from moderation.authors.sanctions import end_sanctions, sanction, undo_sanction
from moderation.record.errors import Conflict
from tests.helpers import chatter, deliver, fresh, later, remove, taught


@pytest.fixture
def tom(forum):
    return forum.post(author="tom").author


def told(endpoint):
    deliver()
    return [
        (one["type"], one["data"]["sanction"])
        for one in endpoint.bodies
        if "sanction" in one["data"]
    ]


def test_a_sanction_and_its_undo_reach_the_platform(
    tom, as_ana, webhook, endpoint, platform, client
):
    as_ana.post(
        f"/c/forum/authors/{tom.pk}/sanction/", {"kind": "mute", "days": 3, "reason": "Cool off"}
    )
    as_ana.post(f"/c/forum/sanctions/{tom.sanctions.get().pk}/undo/")

    assert told(endpoint) == [("author.sanctioned", "mute"), ("author.lifted", "mute")]
    feeds = [
        platform.get(f"/api/v1/events?sanctions={on}").json()["results"] for on in ("false", "true")
    ]
    assert list(map(len, feeds)) == [1, 3]
    page = client.get(feeds[1][1]["statement_url"]).text
    assert all(said in page for said in ("You have been muted", "Cool off", "since been reversed"))


def test_a_ban_for_a_period_is_lifted_once_when_it_is_over(tom, ana, webhook, endpoint):
    sanction(ana, tom, "ban", "Spam", days=1)
    with pytest.raises(Conflict, match="a ban already"):
        sanction(ana, tom, "ban", "Spam")

    for hours in (23, 25, 26):
        with later(hours=hours):
            end_sanctions()

    with later(days=2):
        assert told(endpoint) == [("author.sanctioned", "ban"), ("author.lifted", "ban")]


def test_removing_all_teaches_nothing_and_its_undo_restores_only_those(forum, ana, ben, community):
    earlier, *others = forum.post_many(chatter(4), author="tom")
    remove(ana, earlier)

    made = sanction(ana, earlier.author, "remove_all", "Spam")
    assert ({fresh(c).status for c in others}, len(taught(community))) == ({"removed"}, 1)

    undo_sanction(ben, made)
    assert [fresh(c).status for c in (earlier, *others)] == ["removed", *["visible"] * 3]
