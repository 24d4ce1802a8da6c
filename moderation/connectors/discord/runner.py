"""Keep a bot running for each Discord connection."""

import asyncio
import logging

import discord

from moderation.connectors.discord.bot import Bot, in_database
from moderation.connectors.discord.platform import DISCORD
from moderation.models import Connection

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_AFTER_A_FAILURE = 60
_TROUBLES: dict[type[Exception], str] = {
    discord.LoginFailure: "Discord refused the bot's token.",
    discord.PrivilegedIntentsRequired: "Turn on Message Content Intent in the Developer Portal.",
}


async def run_bots() -> None:
    running: dict[tuple[int, str, str], asyncio.Task[None]] = {}
    while True:
        wanted = await in_database(_connections)
        for key in running.keys() - wanted.keys():
            running.pop(key).cancel()
        for key, connection in wanted.items():
            if key not in running or running[key].done():
                running[key] = asyncio.create_task(run_bot(connection))
        await asyncio.sleep(5 * _SECONDS_BETWEEN_LOOKS)


async def run_bot(connection: Connection) -> None:
    try:
        async with Bot(connection) as bot, asyncio.TaskGroup() as tasks:
            tasks.create_task(bot.start(connection.secret))
            tasks.create_task(_keep_delivering(bot))
    except ExceptionGroup as errors:
        kind = type(errors.exceptions[0])
        trouble = _TROUBLES.get(kind, f"The bot stopped ({kind.__name__}).")
        logger.warning("Discord, for %s: %s", connection.community.slug, trouble)
        await in_database(_note, connection.pk, {"trouble": trouble})
    await asyncio.sleep(_SECONDS_AFTER_A_FAILURE)


async def _keep_delivering(bot: Bot) -> None:
    await bot.wait_until_ready()
    await in_database(_note, bot.connection_id, {})
    while True:
        await bot.deliver()
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)


def _connections() -> dict[tuple[int, str, str], Connection]:
    found = Connection.objects.filter(kind=DISCORD.kind).select_related("community")
    return {(one.pk, one.address, one.secret): one for one in found}


def _note(connection_id: int, progress: dict[str, str]) -> None:
    Connection.objects.filter(pk=connection_id).update(progress=progress)
