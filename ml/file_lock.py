"""A lock between the processes of one machine."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def file_lock(path: Path) -> Iterator[None]:
    # Not the filelock package, whose audit hooks slow down every process that imports it.
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
