"""Carry out decisions on a Discord server."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import aiohttp
import discord
from django.utils import timezone

from moderation.connectors.base import NOT_OURS, PlatformConnector
from moderation.connectors.discord.messages import PREFIX
from moderation.delivery.connector import Failure, Forbidden, Skipped, Unreachable
from moderation.models import Author, Comment, Connection, Sanction

if TYPE_CHECKING:
    from moderation.connectors.discord.bot import Bot

_SECONDS_TO_ACT = 30
_LONGEST_TIMEOUT = timedelta(days=28, minutes=-1)
_REASON_LENGTH = 500


class Discord(PlatformConnector):
    prefix = PREFIX
    cannot_reach_the_banned = True
    # A deleted message cannot be brought back, so a moderator gets time to undo.
    grace = timedelta(seconds=15)
    poll_every = timedelta(seconds=30)

    def __init__(self, connection: Connection, bot: Bot) -> None:
        super().__init__(connection)
        self._bot = bot

    @property
    def _server(self) -> discord.Guild:
        if not (server := self._bot.get_guild(self._bot.server_id)):
            raise Unreachable("The bot is not in that server. Invite it, or check the server's ID.")
        return server

    def poll(self) -> None:
        """Check that the bot is in the server. Discord sends the messages by itself."""
        server = self._server
        if self._bot.is_caught_up:
            progress = {"read_until": timezone.now().isoformat()}
            Connection.objects.filter(pk=self.connection.pk).update(progress=progress)
        if self.connection.mode == Connection.Mode.LIVE and not self._bot.has_its_command:
            with suppress(Skipped):
                self._do(self._bot.add_its_command(server), needs="applications.commands")

    def remove(self, id: str, comment: Comment) -> None:
        channel, message = map(int, id.split("/"))
        found = self._bot.get_partial_messageable(channel).get_partial_message(message)
        with suppress(Skipped):
            self._do(found.delete(), needs="Manage Messages")

    def show(self, id: str, comment: Comment) -> None:
        """Do nothing. Had the message been deleted, its status would be that."""

    def write_to(self, author: Author, text: str, key: str) -> None:
        async def write(user: discord.Object) -> None:
            await (await self._bot.create_dm(user)).send(text)

        try:
            self._do(write(self._user(author)), needs="")
        except Forbidden:
            raise Skipped("They take no direct messages from the bot.") from None

    def impose(self, sanction: Sanction) -> None:
        user, done = self._user(sanction.author), self.recall(sanction)
        reason = f"Flagdesk {sanction.pk}: {sanction.reason}"[:_REASON_LENGTH]
        if sanction.kind == Sanction.Kind.BAN:
            if (ban := self._ban_of(user)) and ban.reason != reason:
                raise Skipped("The server's staff have banned them already.")
            self.remember(sanction, reason=reason)
            banning = self._server.ban(user, reason=reason, delete_message_seconds=0)
            self._do(banning, needs="Ban Members")
            return
        member = self._do(self._server.fetch_member(user.id), needs="Moderate Members")
        longest = timezone.now() + _LONGEST_TIMEOUT
        until = min(sanction.until or longest, longest).replace(microsecond=0)
        before = _timeout(member)
        if before and before == done.get("until"):
            return
        if before and datetime.fromisoformat(before) >= until:
            raise Skipped("The server's staff have timed them out for longer.")
        self.remember(sanction, until=until.isoformat(), before=before)
        self._do(member.timeout(until, reason=reason), needs="Moderate Members")

    def lift(self, sanction: Sanction) -> None:
        user, done = self._user(sanction.author), self.recall(sanction)
        if sanction.kind == Sanction.Kind.BAN:
            if not (ban := self._ban_of(user)):
                return
            if not done or ban.reason != done["reason"]:
                raise Skipped(NOT_OURS)
            self._do(self._server.unban(user), needs="Ban Members")
            return
        member = self._do(self._server.fetch_member(user.id), needs="Moderate Members")
        if not (standing := _timeout(member)):
            return
        if standing != done.get("until"):
            raise Skipped(NOT_OURS)
        # The staff's own, shorter one may still have time to run.
        before = done["before"] and datetime.fromisoformat(done["before"])
        rest = before if before and before > timezone.now() else None
        self._do(member.timeout(rest), needs="Moderate Members")

    def _user(self, author: Author) -> discord.Object:
        if not (id := self.own_id(author)).isdecimal():
            raise Skipped("They write through a bridge, and are no member of the server.")
        return discord.Object(int(id))

    def _ban_of(self, user: discord.Object) -> discord.BanEntry | None:
        with suppress(Skipped):
            return self._do(self._server.fetch_ban(user), needs="Ban Members")
        return None

    def _do[Result](self, call: Coroutine[Any, Any, Result], needs: str) -> Result:
        running = asyncio.run_coroutine_threadsafe(call, self._bot.loop)
        try:
            return running.result(_SECONDS_TO_ACT)
        except discord.NotFound:
            raise Skipped("They are no longer in the server.") from None
        except discord.Forbidden:
            raise Forbidden(f"The bot lacks the {needs} permission there.") from None
        except (discord.DiscordServerError, aiohttp.ClientError, OSError) as error:
            running.cancel()
            raise Unreachable(f"Discord could not be reached ({type(error).__name__}).") from None
        except discord.HTTPException as error:
            raise Failure(f"Discord answered {error.status}.") from None


def _timeout(member: discord.Member) -> str | None:
    until = member.timed_out_until
    return until.replace(microsecond=0).isoformat() if until and until > timezone.now() else None
