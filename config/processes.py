"""The processes that make up a site."""

import sys

# Each can run by itself, as in a container.
ROLES = ("web", "scoring", "delivery", "training", "chores", "beat")
# The roles that `serve` gives to one process. Each process costs 100 MB or more.
TOGETHER = "scoring,delivery,chores"
_CELERY = "celery --app config.celery --quiet"
# These use every core, and must give way to whoever waits for an answer.
_NICENESS = {"scoring": 5, TOGETHER: 5, "training": 10}


def command(role: str, *, address: str, runner: str = "") -> list[str]:
    """Return the role's command line. `runner` is a module to run it through."""
    if role == "web":
        # One process, unless WEB_CONCURRENCY asks gunicorn for more.
        line = "gunicorn config.wsgi --threads 8 --graceful-timeout 3"
        line += " --log-level warning --no-control-socket --limit-request-line 8190"
        rest = ["--bind", address]
    elif role == "beat":
        line, rest = f"{_CELERY} beat --scheduler celery.beat.Scheduler", []
    else:
        # A thread for each task, so that none waits behind another; see celery.py.
        line = f"{_CELERY} worker --pool threads --concurrency 40"
        line += " --without-gossip --without-mingle --without-heartbeat"
        rest = ["--queues", role, "--hostname", f"{role.partition(',')[0]}@%h"]
    politely = ["nice", "-n", str(_NICENESS[role])] if role in _NICENESS else []
    return [*politely, sys.executable, "-P", "-m", *f"{runner} {line}".split(), *rest]
