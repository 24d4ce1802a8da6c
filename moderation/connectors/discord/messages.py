"""What a Discord message says, and storing it."""

from collections.abc import Iterator

import discord

from moderation.connectors.reading import Json, adopt, incoming, person
from moderation.intake.authors import pseudonym
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.models import Community, Origin

PREFIX = "discord/"
_MOST_ATTACHMENTS = 20


def comment_id(channel_id: int, message_id: int) -> str:
    return f"{PREFIX}{channel_id}/{message_id}"


def user(community: Community, who: discord.abc.User) -> Json:
    adopt(community, PREFIX, str(who.id), f"{PREFIX}{who.id}")
    return person(f"{PREFIX}{who.id}", who.display_name)


def store(community: Community, *messages: discord.Message) -> None:
    sent = [_incoming(community, message) for message in messages]
    receive(community, filter(None, sent), Origin.DISCORD)


def _incoming(community: Community, message: discord.Message) -> Incoming | None:
    id, channel = comment_id(message.channel.id, message.id), message.channel
    above = message.reference and not message.message_snapshots and message.reference.message_id
    author = user(community, message.author)
    if message.webhook_id:
        # A bridge writes for many people, under each one's name.
        author["id"] += f"/{pseudonym(community, message.author.name)}"
    return incoming(
        {
            "id": id,
            "text": "\n".join(filter(None, _texts(message))),
            "attachments": _attachments(community, id, message),
            "author": author,
            "channel": getattr(channel, "name", None),
            "thread": str(channel.id),
            "parent": comment_id(channel.id, above) if above else None,
            "url": message.jump_url,
            "created_at": message.created_at,
            "edited_at": message.edited_at,
        }
    )


def _parts(message: discord.Message) -> list[discord.Message | discord.MessageSnapshot]:
    """Return the message, and any that it forwards."""
    return [message, *message.message_snapshots]


def _texts(message: discord.Message) -> Iterator[str | None]:
    for part in _parts(message):
        yield part.content
        # Other embeds are previews of links, which Discord adds as an edit.
        for embed in (one for one in part.embeds if message.author.bot and one.type == "rich"):
            yield from (embed.title, embed.description, *(field.value for field in embed.fields))
    if message.poll:
        yield from (message.poll.question, *(answer.text for answer in message.poll.answers))


def _attachments(community: Community, id: str, message: discord.Message) -> list[Json]:
    parts = _parts(message)
    files = [
        {"url": one.url, "name": one.filename[:255], "type": one.content_type}
        for part in parts
        for one in part.attachments
    ]
    files += [
        {"url": one.url, "name": one.name, "type": "image"} for p in parts for one in p.stickers
    ]
    # Discord signs each link anew, and that is no edit.
    stored = community.comments.filter(external_id=id).first() if files else None
    known = {_unsigned(one): one["url"] for one in (stored and stored.revision.attachments) or ()}
    return [
        one | {"url": known.get(_unsigned(one), one["url"])} for one in files[:_MOST_ATTACHMENTS]
    ]


def _unsigned(file: Json) -> str:
    return str(file["url"]).partition("?")[0]
