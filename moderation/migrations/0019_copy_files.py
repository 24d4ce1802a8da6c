from pathlib import Path, PurePath

from django.conf import settings
from django.db import migrations

_PART_BYTES = 4 * 2**20


def copy_files(apps, schema_editor):
    """On PostgreSQL, models' files are in the database. Those in the data folder are left."""
    if schema_editor.connection.vendor != "postgresql":
        return
    manifests = apps.get_model("moderation", "ModelVersion").objects.values_list(
        "manifest", flat=True
    )
    names = {
        f"models/{sha256}{PurePath(file).suffix}"
        for manifest in manifests
        for file, sha256 in manifest.get("files", {}).items()
    }
    parts = apps.get_model("moderation", "FilePart").objects
    for name in names:
        if (path := Path(settings.MEDIA_ROOT, name)).exists():
            with path.open("rb") as file:
                for number, part in enumerate(iter(lambda: file.read(_PART_BYTES), b"")):
                    parts.create(name=name, number=number, content=part)


class Migration(migrations.Migration):
    dependencies = [("moderation", "0018_files")]

    operations = [migrations.RunPython(copy_files, migrations.RunPython.noop)]
