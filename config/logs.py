"""Keep users' text, and secrets, out of the log."""

import logging
import traceback
from typing import Any


def without_paths(record: logging.LogRecord) -> bool:
    """Log a request's route in place of its path, which may hold an id or a secret."""
    if request := getattr(record, "request", None):
        match = getattr(request, "resolver_match", None)
        record.msg = "%s on %s"
        record.args = (
            getattr(record, "status_code", "Error"),
            match.route if match else "no route",
        )
    # Celery puts a failed task's exception in the message itself.
    if record.name == "celery.app.trace" and isinstance(record.args, dict) and "exc" in record.args:
        record.args = record.args | {"exc": "an error"}
    return True


def is_no_health_check(record: logging.LogRecord) -> bool:
    """The 503 of /healthz is an answer, and the usual one while a site starts."""
    request = getattr(record, "request", None)
    return getattr(request, "path", "") != "/healthz" or bool(record.exc_info)


class Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Give each error's kind and place. Its message may quote a row or an address."""
        parts: list[str] = []
        error = ei[1]
        while error and len(parts) < 5:
            kind = f"{type(error).__module__}.{type(error).__qualname__}"
            code = getattr(error, "sqlite_errorname", None) or getattr(error, "pgcode", None)
            reason = code or getattr(error, "strerror", None) or ""
            parts.append(f"{''.join(traceback.format_tb(error.__traceback__))}{kind} {reason}")
            error = error.__cause__
        return "\n".join(reversed(parts))
