"""Run a site's processes, and start again any that dies. It loads no Django, to stay small.

Usage: python -m config.supervisor HOST PORT [BROKER_FOLDER], with FLAGDESK_GREETING set.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

from config.processes import TOGETHER, command

_GRACE_SECONDS = 5
_SECONDS_FOR_A_WORKER = 20


def supervise(host: str, port: int, broker: Path | None, greeting: str) -> None:
    """With a broker's folder, the training process runs only when a message waits for it."""
    stopping, began = threading.Event(), time.monotonic()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    children: dict[str, subprocess.Popen[bytes]] = {}

    def start(role: str) -> None:
        if old := children.get(role):
            _kill(old)
            if old.returncode:
                print(f"The {role} process stopped; starting it again.", file=sys.stderr)
        on_demand = {"FLAGDESK_STOPS_WHEN_IDLE": "1"} if role == "training" and broker else {}
        children[role] = subprocess.Popen(
            command(role, address=f"{host}:{port}", runner="config.child"),
            stdin=subprocess.PIPE,
            env=os.environ | on_demand,
            start_new_session=True,
        )

    try:
        while not stopping.wait(1 if children else 0):
            has_work = not broker or any(broker.glob("*.training.msg"))
            for role in ("web", TOGETHER, *["training"] * has_work):
                if role not in children or children[role].poll() is not None:
                    start(role)
            is_late = time.monotonic() > began + _SECONDS_FOR_A_WORKER
            if greeting and (status := _health(host, port)) and (status == 200 or is_late):
                print(greeting, flush=True)
                greeting = ""
    finally:
        for child in children.values():
            child.terminate()
        for child in children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(_GRACE_SECONDS)
            _kill(child)


def _kill(child: subprocess.Popen[bytes]) -> None:
    """End it, and what it started. That is safe at any moment, as work is in the database."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.communicate()


def _health(host: str, port: int) -> int | None:
    asking = HTTPConnection(host, port, timeout=2)
    try:
        asking.request("GET", "/healthz", headers={"Host": "localhost"})
        return asking.getresponse().status
    except OSError:
        return None
    finally:
        asking.close()


if __name__ == "__main__":
    host, port, *folder = sys.argv[1:]
    supervise(
        host, int(port), Path(*folder) if folder else None, os.environ.pop("FLAGDESK_GREETING")
    )
