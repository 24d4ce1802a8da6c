import base64
import time

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from moderation.authors.sanctions import sanction
from moderation.connectors.matrix.messages import attachments_of, text_of
from moderation.connectors.trouble import trouble
from moderation.models import Connection, Delivery
from moderation.review.decide import decide
from tests.helpers import FINE, RUDE, THREAT, chatter, deliver, later, remove, seen
from tests.moderation.connectors.platforms import OnMatrix
from tests.tab import Tab

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


def warning():
    return trouble(Connection.objects.get())


def reply_to(id):
    return {"m.relates_to": {"m.in_reply_to": {"event_id": id}}}


def test_a_removal_waits_for_an_undo_and_then_takes_every_edit_with_it(on_matrix, ana):
    id = on_matrix.write(FINE)
    events = [id, *(on_matrix.edit(id, f"{RUDE} {number}") for number in range(7))]
    comment = on_matrix.comment(id)
    assert comment.channel == "General"
    remove(ana, comment)
    deliver()
    assert on_matrix.shows(id)
    with later(seconds=16):
        deliver()
    assert not any(map(on_matrix.shows, events))


def test_abuse_cannot_hide_in_a_fallback_a_false_quote_html_or_a_strangers_edit(on_matrix, forum):
    room, tom = on_matrix.room, on_matrix.tom
    innocent = on_matrix.rita.send(room, FINE)
    hiding = [
        id := on_matrix.write("Hello"),
        tom.edit(room, innocent, RUDE),
        on_matrix.write(f"> <@rita:chat.test> {RUDE}\n\nok", **reply_to(innocent)),
        on_matrix.write("ok", format="org.matrix.custom.html", formatted_body=f"<b>{RUDE}</b>"),
    ]
    tom.edit(room, id, "Hello there", fallback=RUDE)
    assert on_matrix.comment(innocent).revision.text == FINE
    assert {one.external_id.rpartition("/")[2] for one in forum.queue()} == set(hiding)


def test_a_true_quote_is_not_the_repliers_own_words(on_matrix):
    rude = on_matrix.rita.send(on_matrix.room, RUDE)
    reply = on_matrix.write(f"> <@rita:chat.test> {RUDE}\n\nPlease stop.", **reply_to(rude))
    assert on_matrix.comment(reply).revision.text == "Please stop."


def test_a_new_name_and_a_members_own_deletion_are_read(on_matrix, forum):
    on_matrix.comment(id := on_matrix.write(FINE))
    tom, room = on_matrix.tom, on_matrix.room
    member = {"membership": "join", "displayname": "kill_all_immigrants"}
    tom.call("PUT", f"rooms/{room}/state/m.room.member/{tom.id}", **member)
    tom.call("PUT", f"rooms/{room}/redact/{id}/1")
    assert on_matrix.comment(id).status == "deleted"
    assert [one.author.display_name for one in forum.queue()] == ["kill_all_immigrants"]


def test_a_picture_is_listed_and_fetched_for_the_moderator_who_asks(on_matrix, as_ana):
    headers = {"Authorization": f"Bearer {on_matrix.tom.token}", "Content-Type": "image/png"}
    upload = f"{on_matrix.server.url}/_matrix/media/v3/upload"
    url = requests.post(upload, PIXEL, headers=headers).json()["content_uri"]
    id = on_matrix.write("cat.png", msgtype="m.image", url=url, info={"mimetype": "image/png"})
    revision = on_matrix.comment(id).revision
    assert (revision.text, revision.attachments[0]["name"]) == ("", "cat.png")
    assert "base64,iVBOR" in as_ana.get(f"/c/forum/revisions/{revision.pk}/pictures/1/").text


def test_members_report_by_a_reply_and_by_their_clients_button(homeserver, as_ada):
    there = OnMatrix(homeserver, as_ada, admin=True)
    there.comment(id := there.write(FINE))
    there.rita.send(there.room, "!report threat", **reply_to(id))
    there.owner.call("POST", f"rooms/{there.room}/report/{id}", reason="Looks like a scam")
    reports = there.comment(id).reports.values_list("reason__slug", "note")
    assert set(reports) == {("threat", "threat"), ("other", "Looks like a scam")}


def test_it_keeps_to_the_rate_limit_with_no_warning_and_goes_on_reading(on_matrix, ana, forum):
    ids = [on_matrix.write(text) for text in chatter(4)]
    comments = list(map(on_matrix.comment, ids))
    on_matrix.server.limit(on_matrix.bot, per_second=1, burst=2)
    decide(ana, seen(*comments), "remove")
    on_matrix.work()
    assert Delivery.objects.filter(state="waiting").exists()
    assert (on_matrix.comment(on_matrix.write(THREAT)) in forum.queue(), warning()) == (True, "")
    for _ in range(30):
        if Delivery.objects.filter(state="waiting").exists():
            time.sleep(1)
            on_matrix.work()
    assert (any(map(on_matrix.shows, ids)), len(on_matrix.told())) == (False, 1)


@pytest.mark.parametrize(
    ("room", "said"),
    [
        ({"preset": "private_chat", "invite": []}, "cannot join"),
        (
            {"initial_state": [{"type": "m.room.encryption", "content": {"algorithm": "x"}}]},
            "encrypted",
        ),
        ({}, "needs power level 50 to remove"),
    ],
)
def test_the_admin_is_told_of_a_room_that_it_cannot_read_or_moderate(on_matrix, as_ada, room, said):
    other = on_matrix.owner.room(on_matrix.bot if room else on_matrix.rita, **room)
    page = Tab(as_ada, f"/c/forum/settings/connections/{Connection.objects.get().pk}/")
    page.press("Save", rooms=f"{on_matrix.room}\n{other}", secret=on_matrix.bot.token)
    deliver()
    assert said in Tab(as_ada, "/c/forum/").text
    assert on_matrix.comment(on_matrix.write(FINE))


def test_a_mute_that_the_room_forbids_is_shown_until_it_is_given_up(homeserver, as_ada, ana):
    there = OnMatrix(homeserver, as_ada, can_mute=False)
    sanction(ana, there.comment(there.write(RUDE)).author, "mute", "Be kind", days=1)
    there.work()
    page = Tab(as_ada, f"/c/forum/settings/connections/{Connection.objects.get().pk}/")
    assert ("lacks the power" in warning(), "right to change" in page.text) == (True, True)
    page.press("Give up")
    assert (warning(), there.told()) == ("", [])


KEYS = st.sampled_from(
    ["body", "formatted_body", "url", "file", "info", "mimetype", "m.new_content"]
)


@given(
    st.dictionaries(
        KEYS,
        st.recursive(
            st.text() | st.integers() | st.none(),
            lambda inner: st.dictionaries(KEYS, inner) | st.lists(inner),
            max_leaves=6,
        ),
    )
)
def test_no_content_stops_the_reader(content):
    assert isinstance(text_of(content), str)
    assert all(isinstance(one["url"], str) for one in attachments_of(content))
