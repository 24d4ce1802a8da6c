"""A whole site in real processes, for end-to-end tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import psutil
import psycopg2
import requests

FLAGDESK = [sys.executable, "-c", "from config.cli import main; main()"]


class Site:
    def __init__(self, folder, database_url="", redis_url="", **environment):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "FLAGDESK_DATA": str(folder),
            "FLAGDESK_URL": self.url,
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
            **environment,
        }
        # Only the tests' own process needs this, for Playwright.
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)

    def run(self, *arguments):
        """Run a command, and return the lines that it printed."""
        line = [*FLAGDESK, *map(str, arguments)]
        return subprocess.check_output(line, env=self.environment, text=True).splitlines()

    def connect_webhook(self, slug, url):
        code = (
            "from moderation.connectors.connections import connect\n"
            f"connect(Community.objects.get(slug={slug!r}), 'webhook', {url!r})"
        )
        self.run("shell", "--command", code)

    @contextmanager
    def serving(self, *arguments, healthy=True):
        line = [*FLAGDESK, "serve", "--port", str(self.port), *arguments]
        self.server = psutil.Popen(line, env=self.environment, stdout=subprocess.PIPE, text=True)
        try:
            wait_until(lambda: self.health() is not None and (self.health().ok or not healthy))
            yield self
        finally:
            if self.server.poll() is None:
                self.server.send_signal(signal.SIGINT)
            self.server.communicate(timeout=60)

    def health(self):
        try:
            return requests.get(f"{self.url}/healthz", timeout=30)
        except requests.ConnectionError:
            return None

    def processes(self, word=""):
        found = []
        for child in self.server.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                found += [child] if word in " ".join(child.cmdline()) else []
        return found

    def api(self, secret):
        """Return a function that calls the API with this key or token."""
        session = requests.Session()
        session.headers["Authorization"] = f"Bearer {secret}"

        def call(path, body=None, method=None):
            method = method or ("GET" if body is None else "POST")
            answer = session.request(method, f"{self.url}/api/v1/{path}", json=body)
            answer.raise_for_status()
            return answer.json() if answer.content else None

        return call


@contextmanager
def scratch_database(server_url):
    """Yield the URL of a new PostgreSQL database; or "", for SQLite, if there is no server."""
    if not server_url:
        yield ""
        return
    name = f"flagdesk_{uuid.uuid4().hex}"
    with closing(psycopg2.connect(server_url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=name).geturl()
        finally:
            connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.2)
    return found
