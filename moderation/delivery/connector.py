"""What every connector does, and how it says that it could not."""

from abc import ABC, abstractmethod
from datetime import timedelta

from moderation.models import Connection, Event


class Failure(Exception):
    """This delivery failed, and is tried again. The message is shown to admins."""


class Unreachable(Failure):
    """Any delivery would fail now, so the whole connection rests."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Gone(Failure):
    """The platform wants no more, so the connection is paused."""


class Forbidden(Failure):
    """Trying again would not help until an admin has acted."""


class Skipped(Exception):
    """It cannot be done, or should not be, and nobody needs to act. The message says why."""


class SlowDown(Exception):
    """The platform's rate limit was reached, which is no fault. Deliveries wait that long."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds


class Connector(ABC):
    # How long a person's decision waits, where the platform could not take an undo.
    grace = timedelta(0)
    poll_every: timedelta | None = None

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @abstractmethod
    def task_for(self, event: Event) -> str | None:
        """Say in a few words what it would do about the event, or None for nothing."""

    @abstractmethod
    def carry_out(self, event: Event) -> str | None:
        """Do that, and say which part of it could not be done, if any. It may be asked twice."""

    def poll(self) -> None:  # noqa: B027
        """Fetch what is new on the platform, if it does not send that by itself."""
