"""The bot: it sends a server's messages and reports to the community."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import discord
from asgiref.sync import sync_to_async
from django.db import close_old_connections

from moderation.connectors.discord import messages
from moderation.connectors.discord.connector import Discord
from moderation.connectors.reading import deleted, report
from moderation.delivery.deliver import work_on
from moderation.models import Connection

# A dead link to Discord goes unnoticed for a minute or two.
_OVERLAP = timedelta(minutes=5)
# As many messages as Discord gives for one request.
_PAGE = 100


class Bot(discord.Client):
    def __init__(self, connection: Connection) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, guild_messages=True, message_content=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.connection_id, self.community = connection.pk, connection.community
        self.server_id = int(connection.address)
        self.has_its_command = False
        self._is_connected = self._has_read_the_past = False
        self.tree = discord.app_commands.CommandTree(self)

        @self.tree.context_menu(name="Report")
        async def report(interaction: discord.Interaction, message: discord.Message) -> None:
            # Discord wants an answer within three seconds.
            await interaction.response.defer(ephemeral=True)
            answer = "This message cannot be reported here."
            if self._is_here(message) and await in_database(
                self._report, message, interaction.user
            ):
                answer = "Thank you. The moderators have your report."
            await interaction.followup.send(answer, ephemeral=True)

        self._command = report

    @property
    def is_caught_up(self) -> bool:
        return self._is_connected and self._has_read_the_past

    async def add_its_command(self, server: discord.Guild) -> None:
        """Add Report to this one server. A sync would replace the app's other commands."""
        command: Any = self._command.to_dict(self.tree)
        await self.http.upsert_guild_command(self.application_id or 0, server.id, command)
        self.has_its_command = True

    async def on_ready(self) -> None:
        """Read what was written while the bot was away. Discord replays that only on a resume."""
        self._is_connected, self._has_read_the_past = True, False
        server, since = self.get_guild(self.server_id), await in_database(self._read_until)
        if server and since:
            channels: list[Any] = [*server.text_channels, *server.voice_channels, *server.threads]
            for channel in channels:
                with suppress(discord.Forbidden, discord.NotFound):
                    missed = channel.history(limit=None, after=since - _OVERLAP)
                    async for page in discord.utils.as_chunks(missed, _PAGE):
                        moderated = filter(self._is_moderated, page)
                        await in_database(messages.store, self.community, *moderated)
        self._has_read_the_past = True

    async def on_disconnect(self) -> None:
        self._is_connected = False

    async def on_resumed(self) -> None:
        self._is_connected = True

    async def on_message(self, message: discord.Message) -> None:
        if self._is_moderated(message):
            await in_database(messages.store, self.community, message)

    async def on_raw_message_edit(self, payload: discord.RawMessageUpdateEvent) -> None:
        await self.on_message(payload.message)

    async def on_raw_message_delete(self, payload: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(payload.channel_id, {payload.message_id})

    async def on_raw_bulk_message_delete(self, payload: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(payload.channel_id, payload.message_ids)

    async def deliver(self) -> None:
        """In a thread of its own, as it waits for Discord while messages must still be stored."""
        work = sync_to_async(_with_connection, thread_sensitive=False)
        await work(work_on, self.connection_id, lambda connection: Discord(connection, self))

    def _is_here(self, message: discord.Message) -> bool:
        in_the_server = message.guild is not None and message.guild.id == self.server_id
        return in_the_server and message.author != self.user

    def _is_moderated(self, message: discord.Message) -> bool:
        """Whether a person wrote it, perhaps through a bridge. A bot's is read if reported."""
        is_bridged = message.webhook_id and not message.interaction_metadata
        return self._is_here(message) and bool(is_bridged or not message.author.bot)

    def _read_until(self) -> datetime | None:
        stored = Connection.objects.filter(pk=self.connection_id).first()
        until = stored and stored.progress.get("read_until")
        return datetime.fromisoformat(until) if until else None

    def _report(self, message: discord.Message, reporter: discord.abc.User) -> bool:
        messages.store(self.community, message)
        id = messages.comment_id(message.channel.id, message.id)
        return report(self.community, id, messages.user(self.community, reporter))

    async def _deleted(self, channel_id: int, message_ids: set[int]) -> None:
        ids = [messages.comment_id(channel_id, id) for id in message_ids]
        await in_database(deleted, self.community, ids)


def _with_connection(work: Callable[..., Any], *arguments: object) -> Any:
    try:
        return work(*arguments)
    finally:
        close_old_connections()


# One thread for all, so that an edit is never stored before its message.
in_database = sync_to_async(_with_connection)
