"""What every connector does, and how it says that it could not."""

from abc import ABC, abstractmethod
from datetime import timedelta

from moderation.models import Connection, Event, Sanction
from moderation.private_links import private_link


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


def sanction_task(event: Event, id_prefix: str) -> str | None:
    """Name what to do about a sanction, if its author wrote on the platform with these ids."""
    assert event.sanction
    kind, author, lifted = (
        event.sanction.kind,
        event.sanction.author,
        event.kind == Event.Kind.LIFTED,
    )
    if kind not in (Sanction.LASTING if lifted else (*Sanction.LASTING, Sanction.Kind.WARN)):
        return None
    if author.erased or not author.comments.filter(external_id__startswith=id_prefix).exists():
        return None
    return f"Lift the author's {kind}" if lifted else f"{kind.capitalize()} the author"


def warning(sanction: Sanction) -> str:
    link = private_link("sanction-statement", sanction.pk)
    return f"The moderators have given you a warning. The reason, and how to appeal: {link}"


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
    def carry_out(self, event: Event) -> None:
        """Do that, or raise Failure. It may be asked twice."""

    def poll(self) -> None:  # noqa: B027
        """Fetch what is new on the platform, if it does not send that by itself."""
