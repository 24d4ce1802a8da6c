"""How long-running work says how far it has come."""

from collections.abc import Callable

# Called with the share that is done, from 0 to 1. It may raise, to stop the work.
ProgressCallback = Callable[[float], object]


def ignore_progress(share: float) -> None:
    pass
