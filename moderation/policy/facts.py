"""All that the policy may go by. None is what the platform did not say, and matches nothing."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import timedelta

from ml.scores import Result, is_at_risk


@dataclass
class Facts:
    text: str
    # What the model made of it.
    result: Result
    channel: str | None = None
    attachments: int | None = None
    mentions: int = 0
    reports: int = 0
    # The reasons that its reporters gave, by their names in the API.
    reasons: Set[str] = frozenset()
    # The text is a name and a bio.
    is_account: bool = False
    # Whether a person has removed a text like it, and if so whether they want copies removed.
    is_copy: bool = False
    copies_are_removed: bool = False

    # Of its author. `mark` is None if there is no author.
    mark: str | None = None
    account_age: timedelta | None = None
    posts: int | None = None
    # How long before it they wrote each of their comments, this one too, and got each strike.
    comments: Sequence[timedelta] = ()
    strikes: Sequence[timedelta] = ()

    @property
    def is_at_risk(self) -> bool:
        return is_at_risk(self.result.categories)
