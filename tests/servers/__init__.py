"""Real servers, on loopback, which `.ci/install-servers` installs."""

import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.running import wait_until

INSTALLED = Path(__file__).parents[2] / ".venv" / "servers"


def installed(path):
    """Return the path. Without it the test is skipped, except in CI, where it fails."""
    if not Path(path).exists():
        missing = pytest.fail if "TEST_NEEDS_SERVERS" in os.environ else pytest.skip
        missing(f"{path} is missing. Run .ci/install-servers.")
    return path


@contextmanager
def running(command, is_ready, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet, **options) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_ready())
            assert process.poll() is None, f"{command[0]} did not start."
            yield process
        finally:
            process.terminate()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
