"""Files that every machine of a site must be able to read."""

from typing import IO, Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import Storage
from django.db import models, transaction

_PART_BYTES = 4 * 2**20


class FilePart(models.Model):
    name = models.CharField(max_length=100)
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "number"], name="one_file_part")]


class DatabaseStorage(Storage):
    def _open(self, name: str, mode: str = "rb") -> File:
        parts = FilePart.objects.filter(name=name).order_by("number")
        if not (found := list(parts.values_list("content", flat=True))):
            raise FileNotFoundError(name)
        return ContentFile(b"".join(found))

    @transaction.atomic
    def _save(self, name: str, content: IO[Any]) -> str:
        for number, part in enumerate(iter(lambda: content.read(_PART_BYTES), b"")):
            FilePart.objects.get_or_create(name=name, number=number, defaults={"content": part})
        return name

    def exists(self, name: str) -> bool:
        return FilePart.objects.filter(name=name).exists()

    def delete(self, name: str) -> None:
        FilePart.objects.filter(name=name).delete()
