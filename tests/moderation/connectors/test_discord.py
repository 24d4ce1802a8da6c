import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import AsyncMock, Mock

import aiohttp
import discord
import pytest

from annotate.exports.tables import history, labels
from moderation.authors.sanctions import sanction, undo_sanction
from moderation.connectors.discord import runner
from moderation.connectors.discord.bot import Bot
from moderation.connectors.trouble import trouble
from moderation.models import Connection, Delivery
from moderation.review.decide import decide
from tests.helpers import AT_RISK, FINE, RUDE, fresh, remove, seen, taught
from tests.moderation.connectors.platforms import OnDiscord
from tests.tab import Tab

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def there(on_discord):
    return on_discord


def warning():
    return trouble(Connection.objects.get())


def test_a_deletion_is_read_and_another_server_is_not(there, community):
    comment = there.comment(message := there.write(FINE))
    there.run(there.tom.delete(message))
    other = there.env.create_guild("Another server")
    stranger = other.add_member(there.env.create_user("eve"))
    there.run(stranger.send(other.create_text_channel("chat"), RUDE))
    assert list(community.comments.filter(is_account=False)) == [comment]
    assert fresh(comment).status == "deleted"


def test_forwards_pictures_polls_and_bridged_messages_are_read(there):
    forward = there.run(there.rita.forward(there.write(RUDE), there.channel))
    picture = there.write("", attachments=[("cat.png", b"picture")])
    channel = there.bot.get_channel(there.channel.id)
    # The simulator's members cannot do these, so they are given to the bot as Discord would.
    sent = there.run(there.bot.http.get_message(channel.id, picture.id)) | {"attachments": []}
    question = {"question": {"text": "Who is the biggest idiot?"}, "layout_type": 1}
    question |= {"answers": [{"answer_id": 1, "poll_media": {"text": "Tom"}}]}
    question |= {"allow_multiselect": False, "expiry": "2999-01-01T00:00:00+00:00"}
    bridge = {"id": "7", "username": "eve", "discriminator": "0", "avatar": None, "bot": True}
    bridged, asked = (
        discord.Message(state=there.bot._connection, channel=channel, data=sent | data)
        for data in (
            {"id": "1", "content": RUDE, "webhook_id": "7", "author": bridge},
            {"id": "2", "poll": question},
        )
    )
    for message in (bridged, asked):
        there.run(there.bot.on_message(message))
    there.report(picture)
    assert [there.comment(one).revision.text for one in (forward, picture, bridged, asked)] == [
        *(RUDE, "", RUDE),
        "Who is the biggest idiot?\nTom",
    ]
    assert there.comment(picture).revision.attachments[0]["name"] == "cat.png"


def test_a_missing_permission_shows_to_the_admin(there, ana):
    remove(ana, there.comment(there.write(RUDE)))
    there.env.inject_error("DELETE", "/channels/*/messages/*", status=403, code=50013)
    there.work()
    assert "lacks the Manage Messages permission" in warning()


def test_closed_direct_messages_leave_no_warning(there, ana):
    sanction(ana, there.comment(there.write(RUDE)).author, "warn", "Be kind")
    there.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    there.work()
    assert (Delivery.objects.get().state, warning()) == ("skipped", "")


def test_a_dropped_connection_is_tried_again(there, ana, monkeypatch):
    remove(ana, there.comment(message := there.write(RUDE)))
    with monkeypatch.context() as patched:
        dropped = AsyncMock(side_effect=aiohttp.ServerDisconnectedError)
        patched.setattr(discord.PartialMessage, "delete", dropped)
        there.work()
    assert "could not be reached" in warning()
    there.work()
    assert not there.shows(message, RUDE)


def test_the_staffs_shorter_timeout_is_given_back(there, ana):
    author, member = there.comment(there.write(RUDE)).author, there.member()
    there.run(member.timeout(timedelta(hours=1)))
    theirs = there.member().timed_out_until
    made = sanction(ana, author, "mute", "Be kind", days=2)
    there.work()
    undo_sanction(ana, made)
    there.work()
    assert there.member().timed_out_until == theirs.replace(microsecond=0)


def test_its_text_never_trains_and_is_not_exported(there, community, ana):
    remove(ana, there.comment(there.write(RUDE)))
    assert taught(community) == {}
    assert RUDE not in "".join([*labels(community).lines("csv"), *history(community).lines("csv")])


def test_support_is_a_direct_message(there, ana):
    decide(ana, seen(there.comment(there.write(AT_RISK))), "keep", support=True)
    there.work()
    assert sum("helpline" in str(call.json) for call in there.env.http_requests) == 1


def test_a_trial_changes_nothing_there_or_in_the_policy_and_says_what_it_costs(as_ada, community):
    assert (
        "will not teach the model" in Tab(as_ada, "/c/forum/settings/connections/new/discord/").text
    )
    with OnDiscord(as_ada) as there:
        Connection.objects.update(mode="trial")
        there.work()
        assert {call.method for call in there.env.http_requests} <= {"GET"}
    assert fresh(community).remove_threshold is None


@pytest.mark.parametrize(
    ("error", "said", "most_in_two_hours"),
    [
        (discord.PrivilegedIntentsRequired(None), "Message Content Intent", 2),
        (discord.LoginFailure(), "refused the bot's token", 2),
        (aiohttp.ServerDisconnectedError(), "will start again", 16),
    ],
)
def test_a_bot_that_cannot_start_says_why_and_seldom_signs_in(
    as_ada, monkeypatch, error, said, most_in_two_hours
):
    connection, seconds = OnDiscord(as_ada).connection, []

    async def sleep(length):
        seconds.append(length)
        if sum(seconds) >= 2 * 3600:
            raise asyncio.CancelledError

    monkeypatch.setattr(Bot, "login", login := AsyncMock(side_effect=error))
    monkeypatch.setattr(runner, "asyncio", Mock(wraps=asyncio, sleep=sleep))
    with ThreadPoolExecutor(1) as thread, pytest.raises(asyncio.CancelledError):
        thread.submit(asyncio.run, runner.run_bot(connection)).result(60)
    assert said in warning()
    assert 1 < login.call_count <= most_in_two_hours
