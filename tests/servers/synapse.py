"""A Synapse homeserver that federates with nobody."""

import json
import subprocess
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from urllib.parse import quote

import requests

from tests.running import free_port
from tests.servers import INSTALLED, installed, listens, running

_PLENTY = {"per_second": 1000, "burst_count": 1000}


class Synapse:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.host, self._serving = f"127.0.0.1:{self.port}", ExitStack()
        self.url, self._numbers = f"http://{self.host}", count(1)
        self.command = [INSTALLED / "synapse/bin/synapse_homeserver", "-c", folder / "config.yaml"]

    def start(self):
        self._serving.enter_context(
            running(self.command, lambda: listens(self.port), cwd=self.folder)
        )

    def stop(self):
        self._serving.close()

    def user(self, name, admin=False):
        """Return a new user, who is held to no rate limit until `limit` is called."""
        name = f"{name}{next(self._numbers)}"
        sent = {"username": name, "password": "any", "auth": {"type": "m.login.dummy"}}
        user = User(self, requests.post(f"{self.url}/_matrix/client/v3/register", json=sent).json())
        if admin:
            self.admin.call("PUT", f"/_synapse/admin/v1/users/{user.id}/admin", admin=True)
        self.limit(user, 0, 0)
        return user

    def limit(self, user, per_second, burst):
        path = f"/_synapse/admin/v1/users/{user.id}/override_ratelimit"
        self.admin.call("POST", path, messages_per_second=per_second, burst_count=burst)


class User:
    def __init__(self, server, signed_in):
        self.server, self.id, self.token = server, signed_in["user_id"], signed_in["access_token"]

    def call(self, method, path, **body):
        url = self.server.url + (path if path[0] == "/" else f"/_matrix/client/v3/{path}")
        answer = requests.request(
            method,
            url.replace("#", quote("#")),
            json=None if method == "GET" else body,
            headers={"Authorization": f"Bearer {self.token}"},
        )
        assert answer.ok, answer.text
        return answer.json()

    def room(self, bot, *members, can_mute=True, **more):
        """Make a public room with the bot at power 50. The bot has yet to join."""
        levels = {"users": {bot.id: 50}, "events": {"m.room.power_levels": 50 if can_mute else 100}}
        about = {"preset": "public_chat", "name": "General", "room_version": "12", **more}
        room = self.call("POST", "createRoom", power_level_content_override=levels, **about)[
            "room_id"
        ]
        for member in members:
            member.call("POST", f"join/{room}")
        return room

    def send(self, room, body=None, type="m.room.message", **content):
        content = content if body is None else {"msgtype": "m.text", "body": body, **content}
        return self.call("PUT", f"rooms/{room}/send/{type}/{uuid.uuid4()}", **content)["event_id"]

    def edit(self, room, event, body, fallback=None):
        content = {
            "m.new_content": {"msgtype": "m.text", "body": body},
            "m.relates_to": {"rel_type": "m.replace", "event_id": event},
        }
        return self.send(room, f"* {fallback or body}", **content)

    def can_read(self, room, event):
        return bool(self.call("GET", f"rooms/{room}/event/{event}")["content"])

    def private_messages(self):
        for room in self.call("GET", "sync")["rooms"].get("invite", {}):
            self.call("POST", f"join/{room}")
        rooms = self.call("GET", "joined_rooms")["joined_rooms"]
        pages = [self.call("GET", f"rooms/{room}/messages?dir=b&limit=99") for room in rooms]
        bodies = [event["content"].get("body", "") for page in pages for event in page["chunk"]]
        return [body for body in bodies if "moderators" in body]


@contextmanager
def synapse():
    installed(INSTALLED / "synapse")
    with tempfile.TemporaryDirectory() as scratch:
        server = Synapse(Path(scratch))
        listener = {"port": server.port, "bind_addresses": ["127.0.0.1"], "type": "http"}
        config = {
            "server_name": "chat.test",
            "report_stats": False,
            "listeners": [listener | {"resources": [{"names": ["client"]}]}],
            "trusted_key_servers": [],
            "federation_domain_whitelist": [],
            "database": {"name": "sqlite3", "args": {"database": f"{scratch}/homeserver.db"}},
            "enable_registration": True,
            "enable_registration_without_verification": True,
            "registration_shared_secret": "secret",
            "bcrypt_rounds": 4,
            "caches": {"sync_response_cache_duration": 0},
            "rc_registration": _PLENTY,
            "rc_room_creation": _PLENTY,
            "rc_joins": {"local": _PLENTY},
            "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), _PLENTY),
        }
        (server.folder / "config.yaml").write_text(json.dumps(config))
        quietly = {"check": True, "capture_output": True, "cwd": scratch}
        subprocess.run([*server.command, "--generate-keys"], **quietly)
        server.start()
        try:
            register = [INSTALLED / "synapse/bin/register_new_matrix_user", "-a", "-k", "secret"]
            subprocess.run([*register, "-u", "root", "-p", "any", server.url], **quietly)
            sent = {"type": "m.login.password", "user": "root", "password": "any"}
            answer = requests.post(f"{server.url}/_matrix/client/v3/login", json=sent)
            server.admin = User(server, answer.json())
            yield server
        finally:
            server.stop()
