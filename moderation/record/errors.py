"""Why an action said no. Each message is fit to show to the person who asked."""


class Refused(Exception):
    """The request is wrong in itself."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Conflict(Exception):
    """The request was made on a view of things that no longer holds."""

    def __init__(self, message: str, *, cause: str, by: str | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.by = by


def check_unchanged(what: str, shown: str | None, now: str) -> None:
    """Raise Conflict if a value is no longer as it was shown. None means that it was not shown."""
    if shown not in (None, now):
        raise Conflict(
            f"{what} was changed while this page was open. Nothing was saved.", cause="changed"
        )
