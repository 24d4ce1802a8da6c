"""What the rest of Flagdesk knows of one kind of connection."""

from collections.abc import Callable
from dataclasses import dataclass

from moderation.connectors.forms import ConnectionForm
from moderation.delivery.connector import Connector


@dataclass(frozen=True)
class Platform:
    # Stored on each connection, and part of its pages' URLs.
    kind: str
    name: str
    # The label of the button that adds one.
    add: str
    form: type[ConnectionForm]
    # None if a process of its own runs it, in place of the delivery worker.
    connector: type[Connector] | None
    run_by: str = "the delivery worker"
    # Makes the secret, where the admin does not give one.
    new_secret: Callable[[], str] = str
    most: int = 1
    starts_in_trial: bool = True
    # The sanctions that it cannot carry out.
    lacks: tuple[str, ...] = ()
    # Shown when one is added, and on its page.
    note: str = ""
    # A template to include in each one's page.
    panel: str = ""
