"""This app's part in erasing a person."""

from typing import Any
from urllib.parse import parse_qs

from moderation.models import Author


def forget(person: Author, **_: Any) -> None:
    for queue in person.community.saved_queues.all():
        if person.external_id in parse_qs(queue.query).get("author", []):
            queue.delete()
