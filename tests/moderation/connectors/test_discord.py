import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import AsyncMock

import discord
import pytest
import simcord
from django.db import connections

from annotate.exports.tables import history, labels
from moderation.authors.sanctions import sanction
from moderation.connectors.connections import set_mode
from moderation.connectors.discord import runner as discord_runner
from moderation.connectors.discord.bot import Bot, in_database
from moderation.models import Author, Comment, Connection
from moderation.review.decide import decide
from moderation.review.undo import undo
from tests.helpers import AT_RISK, FINE, RUDE, fresh, later, remove, score_all, seen, taught
from tests.running import wait_until

SERVER = 123456789012345678
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def play(as_ada):
    """Return a function that runs a story on a simulated server, with the real bot in it."""
    form = {"address": SERVER, "secret": "token"}
    as_ada.post("/c/forum/settings/connections/new/discord/", form)
    connection = Connection.objects.select_related("community").get()
    set_mode(connection, "live")

    async def run(story):
        async with simcord.run(bot := Bot(connection)) as env:
            guild = env.create_guild(id=SERVER)
            tom, rita = (guild.add_member(env.create_user(name)) for name in ("tom", "rita"))
            env.bot, env.channel, env.tom, env.rita = (
                bot,
                guild.create_text_channel("chat"),
                tom,
                rita,
            )
            await story(env)
            await db(list)

    def play(story):
        # In a thread, as Playwright may already run a loop in this one.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, run(story)).result()

    return play


def db(work, *arguments):
    return in_database(lambda: (work(*arguments), connections.close_all())[0])


async def deliver_after_the_grace(env):
    with later(seconds=20):
        await env.bot.deliver()
    await env.settle()


def test_messages_edits_reports_and_deletions_reach_the_community(play, community):
    async def story(env):
        message = await env.tom.send(env.channel, FINE)
        await env.tom.edit(message, RUDE)
        answer = await env.rita.context_menu(env.channel, "Report", message)
        # The simulator does not wait for the thread that stores it.
        await asyncio.to_thread(wait_until, lambda: answer.response and answer.response.content, 5)
        assert "moderators have your report" in answer.response.content
        await env.tom.delete(message)

        other = env.create_guild("Another server")
        stranger = other.add_member(env.create_user("eve"))
        await stranger.send(other.create_text_channel("chat"), RUDE)

    play(story)

    comment = community.comments.get()
    assert [revision.text for revision in comment.revisions.order_by("pk")] == [FINE, RUDE]
    assert (comment.status, comment.reports.count()) == ("deleted", 1)


def test_a_removal_deletes_the_message_unless_it_is_undone_in_time(play, ana):
    def decide():
        _, spared = (remove(ana, comment) for comment in Comment.objects.order_by("pk"))
        undo(ana, spared.batch)

    async def story(env):
        for text in (RUDE, FINE):
            await env.tom.send(env.channel, text)
        await db(decide)

        await env.bot.deliver()
        assert len(env.channel.history()) == 2
        await deliver_after_the_grace(env)
        assert [message.content for message in env.channel.history()] == [FINE]

    play(story)


def test_a_restart_loses_no_deletion(play, forum):
    forum.set(remove_threshold=0.8)

    async def story(env):
        await env.tom.send(env.channel, RUDE)
        await db(score_all)
        connection = await db(Connection.objects.select_related("community").get)

        await env.restart_bot(restarted := Bot(connection))
        await restarted.deliver()

        assert env.channel.history() == []

    play(story)


def test_a_missing_permission_shows_to_the_admin(play, ana, as_ada):
    async def story(env):
        await env.tom.send(env.channel, RUDE)
        await db(lambda: remove(ana, Comment.objects.get()))
        env.inject_error("DELETE", "/channels/*/messages/*", status=403, code=50013)
        await deliver_after_the_grace(env)

    play(story)

    assert "lacks the Manage Messages permission" in as_ada.get("/c/forum/").text


def test_its_text_never_trains_and_is_not_exported(play, community, ana):
    async def story(env):
        await env.rita.context_menu(env.channel, "Report", await env.tom.send(env.channel, RUDE))

    play(story)
    remove(ana, community.comments.get())

    assert taught(community) == {}
    assert RUDE not in "".join([*labels(community).lines("csv"), *history(community).lines("csv")])


def test_set_up_offers_automatic_removal_and_starts_as_a_trial(as_ada, community):
    form = {"address": SERVER, "secret": "the-token", "removes": "on"}

    page = as_ada.post("/c/forum/settings/connections/new/discord/", form, follow=True)

    assert (fresh(community).remove_threshold, Connection.objects.get().mode) == (0.8, "trial")
    assert "the-token" not in page.text


def test_a_warning_a_mute_and_a_ban_are_carried_out(play, ana):
    def act():
        for kind in ("warn", "mute", "ban"):
            sanction(ana, Author.objects.get(), kind, "Be kind", days=60)

    async def story(env):
        await env.tom.send(env.channel, RUDE)
        await db(act)
        await deliver_after_the_grace(env)

        changes = [call.method for call in env.http_requests if call.method != "GET"]
        assert changes[-3:] == ["POST", "PATCH", "PUT"]
        assert env.guild.get_ban(env.tom)

    play(story)

    assert [one.state for one in Connection.objects.get().deliveries.all()] == ["delivered"] * 3


def test_a_wrong_token_shows_to_the_admin(play, as_ada, monkeypatch):
    monkeypatch.setattr(Bot, "login", AsyncMock(side_effect=discord.LoginFailure))
    monkeypatch.setattr(discord_runner, "_SECONDS_AFTER_A_FAILURE", 0)
    connection = Connection.objects.select_related("community").get()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, discord_runner.run_bot(connection)).result(10)

    assert "refused the bot" in as_ada.get("/c/forum/").text


@pytest.mark.parametrize(("is_undone", "sent"), [(False, 1), (True, 0)])
def test_support_is_a_direct_message_unless_the_keep_is_undone_in_time(play, ana, is_undone, sent):
    def act():
        made = decide(ana, seen(Comment.objects.get()), "keep", support=True)
        if is_undone:
            undo(ana, made[0].batch)

    async def story(env):
        await env.tom.send(env.channel, AT_RISK)
        await db(act)
        await deliver_after_the_grace(env)

        posts = [call for call in env.http_requests if call.method == "POST"]
        assert sum("helpline" in str(call.json) for call in posts) == sent

    play(story)
