"""The full-text index, which each database builds in its own way."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CREATE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE moderation_search"
        " USING fts5(words, tokenize='unicode61 remove_diacritics 0')"
    ],
    "postgresql": [
        "CREATE TABLE moderation_search (rowid bigint PRIMARY KEY, words tsvector NOT NULL)",
        "CREATE INDEX moderation_search_words ON moderation_search USING gin (words)",
        # Or the planner takes a rare word for a common one, and reads every row to find it.
        "ALTER TABLE moderation_search ALTER words SET STATISTICS 1000",
    ],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE moderation_search")


class Migration(migrations.Migration):
    dependencies = [("moderation", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
