"""What Flagdesk's commands share."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from tqdm import tqdm

from ml.file_lock import file_lock
from ml.serving.bert import BertUnavailable
from ml.serving.files import BadModel
from moderation.files.tables import BadFile
from moderation.models import Community
from moderation.operations.restore import UNFINISHED
from moderation.record.errors import Conflict, Refused


class FlagdeskCommand(BaseCommand):
    # The checks import every page, which would double the time to start.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (BadFile, BadModel, BertUnavailable, Conflict, Refused) as error:
            raise CommandError(error) from None

    @contextmanager
    def progress_bar(self) -> Iterator[Callable[[float], object]]:
        """Yield a function to tell the share that is done."""
        with tqdm(total=1, bar_format="{l_bar}{bar} {elapsed}<{remaining}", mininterval=2) as bar:
            yield lambda share: bar.update(share - bar.n)
            bar.update(1 - bar.n)

    def progress(self, message: str) -> None:
        self.stderr.write(message, style_func=str)


def set_up_database() -> None:
    with _one_at_a_time():
        if UNFINISHED in connection.introspection.table_names():
            raise CommandError("A restore into this site has not finished. Run it again.")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Keep out the site's other processes, on whichever machine they run."""
    if connection.vendor == "sqlite":
        with file_lock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # In a transaction on a connection of its own, which a pooler keeps on one server connection.
    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        cursor.execute("BEGIN; SELECT pg_advisory_xact_lock(0, 0)")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def find_community(slug: str) -> Community:
    set_up_database()
    if not (community := Community.objects.filter(slug=slug).first()):
        known = ", ".join(Community.objects.values_list("slug", flat=True)) or "none yet"
        raise CommandError(f"There is no community {slug!r} (known: {known}). See add_community.")
    return community
