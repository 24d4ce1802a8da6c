"""Each platform as its users and staff meet it, behind one interface for the contract test."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from datetime import timedelta
from unittest.mock import patch

import discord
import simcord
from django.db import connections
from django.utils import timezone
from simcord.http.router import route

from moderation.connectors.connections import set_mode
from moderation.connectors.discord.bot import Bot, in_database
from moderation.models import Connection, Delivery
from tests.helpers import deliver, score_all
from tests.moderation.connectors.fake_discourse import BOT, KEY
from tests.running import wait_until

SERVER = 123456789012345678


class Platform:
    can_hold = can_restore = can_sanction = True
    # More than a page.
    backlog = 110

    def connect(self, as_ada, **form):
        as_ada.post(f"/c/forum/settings/connections/new/{self.kind}/", form)
        set_mode(Connection.objects.get(), "live")

    def work(self):
        """Do all that the connector would in the next minute."""
        for _ in range(2):
            Connection.objects.update(
                polled_at=timezone.now() - timedelta(days=1), backoff_until=None
            )
            Delivery.objects.update(due=timezone.now())
            self.deliver()
            score_all()

    def deliver(self):
        deliver()

    def comment(self, ref):
        self.work()
        comments = Connection.objects.get().community.comments
        return comments.get(external_id__endswith=f"/{self.id_of(ref)}", is_account=False)

    def id_of(self, ref):
        return ref

    @contextmanager
    def down(self):
        self.server.stop()
        try:
            yield
        finally:
            self.server.start()

    @contextmanager
    def away(self):
        """While Flagdesk is not running. A polling connector keeps nothing in memory."""
        yield


class OnWordPress(Platform):
    kind, can_sanction = "wordpress", False

    def __init__(self, server, as_ada):
        self.server, self.write = server, server.write
        self.connect(as_ada, address=server.url, username="flagdesk", secret=server.password)

    def edit(self, id, text):
        self.server.php(
            f"wp_update_comment(['comment_ID' => {id}, 'comment_content' => '{text}']);"
        )

    def report(self, id):
        self.staff(id, "hold")

    def staff(self, id, status):
        self.server.php(f"wp_set_comment_status({id}, '{status}');")

    def staff_removes(self, id):
        self.staff(id, "spam")

    def shows(self, id, text):
        return self.server.is_public(id)


class OnMatrix(Platform):
    kind, can_hold, can_restore = "matrix", False, False

    def __init__(self, server, as_ada, admin=False, **room):
        self.server, self.bot = server, server.user("bot", admin)
        self.owner, self.tom, self.rita = map(server.user, ("owner", "tom", "rita"))
        self.room = self.owner.room(self.bot, self.tom, self.rita, **room)
        self.connect(as_ada, address=server.url, secret=self.bot.token, rooms=self.room)

    def write(self, text, **content):
        return self.tom.send(self.room, text, **content)

    def edit(self, id, text):
        return self.tom.edit(self.room, id, text)

    def report(self, id):
        flag = {"rel_type": "m.annotation", "event_id": id, "key": "🚩"}
        self.rita.send(self.room, type="m.reaction", **{"m.relates_to": flag})

    def shows(self, id, text=None):
        return self.rita.can_read(self.room, id)

    def told(self):
        return self.tom.private_messages()

    def sanctions(self):
        state = f"rooms/{self.room}/state"
        level = self.owner.call("GET", f"{state}/m.room.power_levels")["users"].get(self.tom.id)
        membership = self.owner.call("GET", f"{state}/m.room.member/{self.tom.id}")["membership"]
        return {
            kind for kind, holds in [("mute", level == -1), ("ban", membership == "ban")] if holds
        }

    def staff_bans(self):
        self.owner.call("POST", f"rooms/{self.room}/ban", user_id=self.tom.id)


class OnDiscourse(Platform):
    kind = "discourse"

    def __init__(self, server, as_ada, title=None):
        self.server, self.title, self.edit = server, title, server.author_edits
        self.report, self.shows = server.flag, server.is_public
        self.connect(as_ada, address=server.url, username=BOT, secret=KEY)

    def write(self, text):
        return self.server.post(text, self.title)

    def id_of(self, post):
        return post["id"]

    def staff_removes(self, post):
        post |= {"deleted_at": "2026-01-02T00:00:00Z", "deleted_by": {"username": "staff"}}

    def told(self):
        return self.server.messages

    def sanctions(self):
        ends = {"mute": "silenced_till", "ban": "suspended_till"}
        return {kind for kind, end in ends.items() if self.server.users[2].get(end)}

    def staff_bans(self):
        ban = {"suspended_till": "3000-01-01T00:00:00Z", "suspended_by": {"username": "staff"}}
        self.server.users[2] |= ban

    @contextmanager
    def down(self):
        self.server.is_down = True
        yield
        self.server.is_down = False


@route("POST", "/applications/{application_id}/guilds/{guild_id}/commands")
def upsert_a_command(request):
    """The simulator has only the call that replaces them all."""
    server = request.int_arg("guild_id")
    command = {name: value for name, value in request.json.items() if name != "nsfw"}
    return request.backend.register_commands(server, [command])[-1]


class OnDiscord(Platform):
    """The real bot in the simulator, whose event loop has a thread of its own."""

    kind, can_hold, can_restore = "discord", False, False
    # The simulator answers `after` with the newest page, so discord.py cannot go on from it.
    backlog = 90

    def __init__(self, as_ada):
        self.connect(as_ada, address=SERVER, secret="token")
        self.loop = asyncio.new_event_loop()
        self.connection = Connection.objects.select_related("community").get()

    def __enter__(self):
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self._is_ready, self._is_over = threading.Event(), asyncio.Event()
        self._session = asyncio.run_coroutine_threadsafe(self._simulate(), self.loop)
        assert self._is_ready.wait(30)
        return self

    def __exit__(self, *_):
        self.loop.call_soon_threadsafe(self._is_over.set)
        self._session.result(30)
        self.loop.call_soon_threadsafe(self.loop.stop)

    async def _simulate(self):
        self.bot = Bot(self.connection)
        async with simcord.run(self.bot, settle_timeout=30) as self.env:
            self.guild = self.env.create_guild(id=SERVER)
            self.tom, self.rita = (
                self.guild.add_member(self.env.create_user(name)) for name in ("tom", "rita")
            )
            self.channel = self.guild.create_text_channel("chat")
            await self.env.settle()
            self._is_ready.set()
            await self._is_over.wait()
            await in_database(connections.close_all)

    def run(self, call):
        async def settled():
            result = await call
            # The simulator does not wait for the thread that stores things.
            for _ in range(3):
                await in_database(list)
            return result

        return asyncio.run_coroutine_threadsafe(settled(), self.loop).result(30)

    def deliver(self):
        self.run(self.bot.deliver())
        self.run(self.env.settle())

    def id_of(self, message):
        return message.id

    def write(self, text, **more):
        return self.run(self.tom.send(self.channel, text, **more))

    def edit(self, message, text):
        self.run(self.tom.edit(message, text))

    def report(self, message):
        answer = self.run(self.rita.context_menu(self.channel, "Report", message))
        assert "your report" in wait_until(lambda: answer.response and answer.response.content)

    def shows(self, message, text):
        return message.id in [one.id for one in self.channel.history()]

    def told(self):
        sent = [one.json for one in self.env.http_requests if one.method == "POST"]
        return [one["content"] for one in sent if one and "moderators of" in str(one)]

    def sanctions(self):
        if self.guild.get_ban(self.tom):
            return {"ban"}
        with suppress(discord.NotFound):
            return {"mute"} if self.member().is_timed_out() else set()
        return set()

    def member(self):
        return self.run(self.bot.get_guild(SERVER).fetch_member(self.tom.id))

    def staff_bans(self):
        self.run(self.bot.get_guild(SERVER).ban(self.member(), reason="By the staff"))

    @contextmanager
    def down(self):
        self.env.inject_error("DELETE", "/channels/*/messages/*", status=503, times=2)
        yield

    @contextmanager
    def away(self):
        self.bot._is_moderated = lambda message: False
        # The simulator's messages are dated by a clock of its own.
        assert Connection.objects.get().progress["read_until"]
        Connection.objects.update(progress={"read_until": self.env.backend.clock.now().isoformat()})
        yield
        self.bot = Bot(self.connection)
        # The simulator allows a start five seconds at most, so catching up comes after it.
        with patch.object(self.bot, "on_ready") as on_ready:
            self.run(self.env.restart_bot(self.bot))
        on_ready.assert_awaited_once()
        self.run(self.bot.on_ready())
        assert self.bot.is_caught_up
