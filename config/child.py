"""Run a module until the supervisor is gone, even by kill -9: python -m config.child MODULE ..."""

import os
import runpy
import signal
import sys
import threading


def _die_with_the_supervisor() -> None:
    # It holds the other end, and writes nothing.
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_die_with_the_supervisor, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
