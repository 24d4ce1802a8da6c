"""Keep what strangers send out of the log."""

import logging


def without_paths(record: logging.LogRecord) -> bool:
    """A path may hold a platform's id or a secret, so its route is logged in its place."""
    if request := getattr(record, "request", None):
        match = getattr(request, "resolver_match", None)
        record.msg = "%s on %s"
        record.args = (
            getattr(record, "status_code", "Error"),
            match.route if match else "no route",
        )
    return True
