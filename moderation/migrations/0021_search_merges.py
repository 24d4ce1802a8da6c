from django.db import migrations


def merge_less_often(apps, editor):
    """By default FTS5 merges every four segments, which slows a bulk ingest."""
    if editor.connection.vendor == "sqlite":
        editor.execute(
            "INSERT INTO moderation_search (moderation_search, rank) VALUES ('automerge', 12)"
        )


class Migration(migrations.Migration):
    dependencies = [("moderation", "0020_guide")]
    operations = [migrations.RunPython(merge_less_often, migrations.RunPython.noop)]
