"""The processes that make up a site, and a small supervisor for running them all at once."""

import signal
import subprocess
import sys
import threading
from collections.abc import Callable

ROLES = ("web", "scoring", "delivery", "training", "chores", "beat")
_GRACE_SECONDS = 5
# These use every core, and must give way to whoever waits for an answer.
_HEAVY = {"scoring": 5, "training": 10}


def command(role: str, *, address: str) -> list[str]:
    celery = "celery --app config.celery --quiet"
    if role == "web":
        line = "gunicorn config.wsgi --workers 2 --threads 4 --graceful-timeout 3"
        line += " --log-level warning --no-control-socket --limit-request-line 8190"
        rest = ["--bind", address]
    elif role == "beat":
        line, rest = f"{celery} beat --scheduler celery.beat.Scheduler", []
    else:
        # One task at a time: scoring already uses every core.
        line = f"{celery} worker --pool solo --without-gossip --without-mingle --without-heartbeat"
        rest = ["--queues", role, "--hostname", f"{role}@%h"]
    politely = ["nice", "-n", str(_HEAVY[role])] if role in _HEAVY else []
    return [*politely, sys.executable, "-P", "-m", *line.split(), *rest]


def supervise(commands: dict[str, list[str]], each_second: Callable[[], None]) -> None:
    """Run the commands, and start again any that dies, until a signal says to stop."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children = {role: subprocess.Popen(line) for role, line in commands.items()}
    try:
        while not stopping.wait(1):
            for role, child in children.items():
                if child.poll() is not None:
                    print(f"The {role} process stopped; starting it again.", file=sys.stderr)
                    children[role] = subprocess.Popen(commands[role])
            each_second()
    finally:
        _stop(list(children.values()))


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    for child in children:
        try:
            child.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            # Safe at any moment: unfinished work is still in the database.
            child.kill()
            child.wait()
