"""What the benchmarks share."""

import csv
import os
import subprocess
import tempfile
import time

import django
from django.core.management import call_command

from moderation.files.tables import read_rows


def rows_of(data, name, split="dev"):
    return [row for _, row in read_rows(data / f"{name}.csv.gz") if row["split"] == split]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def time_and_memory(command, environment):
    """Return the command's seconds and its peak memory in MB."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(command, env=environment, **quiet).pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def start_a_site(scratch):
    """Set Django up in this process, on an empty database."""
    os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="", REDIS_URL="")
    os.environ["FLAGDESK_DATA"] = tempfile.mkdtemp(dir=scratch)
    django.setup()
    call_command("migrate", verbosity=0)


def print_table(header, rows):
    """Print Markdown, a row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
