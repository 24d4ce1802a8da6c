"""The bot: it sends a server's messages to the community, and deletes what is removed."""

import asyncio
import re
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any

import discord
from asgiref.sync import sync_to_async
from django.db import close_old_connections
from django.utils import timezone

from moderation.connectors.sanctions import sanction_task, warning
from moderation.connectors.support import SEND_SUPPORT, supported_author
from moderation.delivery.connector import Connector, Failure, Forbidden, Unreachable
from moderation.delivery.deliver import work_on
from moderation.intake.delete import delete_comment
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.models import Connection, Event, Origin, Sanction, Status
from moderation.record.errors import Refused
from moderation.record.text import storable
from moderation.reports.file import file_report

_MESSAGE = re.compile(r"discord/(\d+)/(\d+)")
_SECONDS_TO_ACT = 30
_LONGEST_TIMEOUT = timedelta(days=28, minutes=-1)
_NEEDS = {"warn": "user's direct message", "mute": "Moderate Members", "ban": "Ban Members"}


class Discord(Connector):
    # A deleted message cannot be brought back, so a moderator gets time to undo.
    grace = timedelta(seconds=15)
    poll_every = timedelta(seconds=30)

    def __init__(self, connection: Connection, bot: discord.Client) -> None:
        super().__init__(connection)
        self._bot = bot

    def poll(self) -> None:
        """Check that the bot is in the server. Discord sends the messages by itself."""
        if not self._bot.get_guild(int(self.connection.address)):
            raise Failure("The bot is not in that server. Invite it, or check the server's ID.")

    def task_for(self, event: Event) -> str | None:
        if event.sanction:
            return (
                sanction_task(event, "discord/")
                if event.sanction.author.external_id.isdecimal()
                else None
            )
        is_message = event.comment and _MESSAGE.fullmatch(event.comment.external_id)
        if is_message and event.support:
            return SEND_SUPPORT
        return "Delete the message" if is_message and event.status == Status.REMOVED else None

    def carry_out(self, event: Event) -> None:
        if sanction := event.sanction:
            lifted = event.kind == Event.Kind.LIFTED
            if not sanction.author.erased and (lifted or sanction.stands):
                self._do(self._sanction(sanction, lifted), needs=_NEEDS[sanction.kind])
        elif event.support:
            if user := supported_author(event):
                self._do(self._write_to(int(user), event.support), needs=_NEEDS["warn"])
        elif event.comment and event.comment.status == Status.REMOVED:
            channel, message = map(int, event.comment.external_id.split("/")[1:])
            deletion = self._bot.get_partial_messageable(channel).get_partial_message(message)
            self._do(deletion.delete(), needs="Manage Messages")

    async def _sanction(self, sanction: Sanction, lifted: bool) -> None:
        user = discord.Object(int(sanction.author.external_id))
        server = await self._bot.fetch_guild(int(self.connection.address))
        if sanction.kind == Sanction.Kind.WARN:
            await self._write_to(user.id, warning(sanction))
        elif sanction.kind == Sanction.Kind.MUTE:
            longest = timezone.now() + _LONGEST_TIMEOUT
            until = None if lifted else min(sanction.until or longest, longest)
            await (await server.fetch_member(user.id)).timeout(until, reason=sanction.reason)
        elif lifted:
            await server.unban(user)
        else:
            await server.ban(user, reason=sanction.reason, delete_message_seconds=0)

    async def _write_to(self, user_id: int, text: str) -> None:
        await (await self._bot.create_dm(discord.Object(user_id))).send(text)

    def _do(self, call: Coroutine[Any, Any, object], needs: str) -> None:
        try:
            asyncio.run_coroutine_threadsafe(call, self._bot.loop).result(_SECONDS_TO_ACT)
        except discord.NotFound:
            pass
        except discord.Forbidden:
            raise Forbidden(f"The bot lacks the {needs} permission there.") from None
        except (discord.DiscordServerError, OSError) as error:
            raise Unreachable(f"Discord could not be reached ({type(error).__name__}).") from None
        except discord.HTTPException as error:
            raise Failure(f"Discord answered {error.status}.") from None


class Bot(discord.Client):
    def __init__(self, connection: Connection) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, guild_messages=True, message_content=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.connection_id, self.community = connection.pk, connection.community
        self.server_id = int(connection.address)
        self.tree = discord.app_commands.CommandTree(self)

        @self.tree.context_menu(name="Report")
        async def report(interaction: discord.Interaction, message: discord.Message) -> None:
            # Discord wants an answer within three seconds.
            await interaction.response.defer(ephemeral=True)
            answer = "This message cannot be reported here."
            if self._is_moderated(message):
                answer = await in_database(self._report, message, str(interaction.user.id))
            await interaction.followup.send(answer, ephemeral=True)

    async def setup_hook(self) -> None:
        await self.tree.sync()

    async def on_message(self, message: discord.Message) -> None:
        if self._is_moderated(message):
            await in_database(self._receive, message)

    async def on_raw_message_edit(self, payload: discord.RawMessageUpdateEvent) -> None:
        await self.on_message(payload.message)

    async def on_raw_message_delete(self, payload: discord.RawMessageDeleteEvent) -> None:
        await in_database(self._deleted, payload.channel_id, {payload.message_id})

    async def on_raw_bulk_message_delete(self, payload: discord.RawBulkMessageDeleteEvent) -> None:
        await in_database(self._deleted, payload.channel_id, payload.message_ids)

    async def deliver(self) -> None:
        """In a thread of its own, as it waits for Discord while messages must still be stored."""
        work = sync_to_async(_with_connection, thread_sensitive=False)
        await work(work_on, self.connection_id, lambda connection: Discord(connection, self))

    def _is_moderated(self, message: discord.Message) -> bool:
        here = message.guild is not None and message.guild.id == self.server_id
        return here and not message.author.bot and bool(message.content)

    def _receive(self, message: discord.Message) -> None:
        above = message.reference and message.reference.message_id
        sent = Incoming(
            id=_comment_id(message.channel.id, message.id),
            text=storable(message.content),
            author=str(message.author.id),
            channel=getattr(message.channel, "name", None),
            thread=str(message.channel.id),
            parent=_comment_id(message.channel.id, above) if above else None,
            url=message.jump_url,
            created_at=message.created_at,
            edited_at=message.edited_at,
        )
        receive(self.community, [sent], Origin.DISCORD)

    def _report(self, message: discord.Message, reporter: str) -> str:
        self._receive(message)
        reason = self.community.reasons.filter(retired=False).earliest("pk")
        id = _comment_id(message.channel.id, message.id)
        try:
            file_report(self.community, id, reporter=reporter, reason=reason)
        except Refused:
            return "This message cannot be reported here."
        return "Thank you. The moderators have your report."

    def _deleted(self, channel_id: int, message_ids: set[int]) -> None:
        ids = [_comment_id(channel_id, message_id) for message_id in message_ids]
        for comment in self.community.comments.filter(external_id__in=ids):
            delete_comment(self.community, comment.pk)


def _comment_id(channel_id: int, message_id: int) -> str:
    return f"discord/{channel_id}/{message_id}"


def _with_connection(work: Callable[..., Any], *arguments: object) -> Any:
    try:
        return work(*arguments)
    finally:
        close_old_connections()


# One thread for all, so that an edit is never stored before its message.
in_database = sync_to_async(_with_connection)
