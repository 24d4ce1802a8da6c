"""Keep a bot running for each Discord connection."""

import asyncio
import logging
from functools import partial
from itertools import count

import discord

from moderation.connectors.discord.bot import Bot, in_database
from moderation.connectors.discord.platform import DISCORD
from moderation.models import Connection

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 1
# Discord resets a token that signs in 1,000 times a day. These allow under 200, however it fails.
_SECONDS_AFTER_A_FAILURE = (15, 60, 600)
_SECONDS_AFTER_A_REFUSAL = 3600
_STEP = 15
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
    """Run the bot, and start it again whenever it stops."""
    for failures in count():
        kind = await _until_it_fails(connection)
        trouble = _TROUBLES.get(kind, f"The bot stopped ({kind.__name__}), and will start again.")
        logger.warning("Discord, for %s: %s", connection.community.slug, trouble)
        stored = Connection.objects.filter(pk=connection.pk)
        await in_database(partial(stored.update, error=trouble, failures=1))
        wait = _SECONDS_AFTER_A_FAILURE[min(failures, len(_SECONDS_AFTER_A_FAILURE) - 1)]
        for _ in range((_SECONDS_AFTER_A_REFUSAL if kind in _TROUBLES else wait) // _STEP):
            await asyncio.sleep(_STEP)
            # An admin's Retry clears the error.
            if await in_database(stored.filter(error="").exists):
                break


async def _until_it_fails(connection: Connection) -> type[Exception]:
    try:
        async with Bot(connection) as bot, asyncio.TaskGroup() as tasks:
            tasks.create_task(bot.start(connection.secret))
            tasks.create_task(_keep_delivering(bot))
    except ExceptionGroup as errors:
        return type(errors.exceptions[0])
    return ConnectionError


async def _keep_delivering(bot: Bot) -> None:
    await bot.wait_until_ready()
    while True:
        await bot.deliver()
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)


def _connections() -> dict[tuple[int, str, str], Connection]:
    found = Connection.objects.filter(kind=DISCORD.kind).select_related("community")
    return {(one.pk, one.address, one.secret): one for one in found}
