"""This app's part in erasing a person."""

from typing import Any
from urllib.parse import parse_qs

from annotate.models import Cluster, Standing
from moderation.models import Author


def forget(person: Author, **_: Any) -> None:
    for ties in (person.ties_in, person.ties_out):
        ties.all().delete()
    Standing.objects.filter(author=person).delete()
    Cluster.objects.filter(members__revision__comment__author=person).update(name="")
    for queue in person.community.saved_queues.all():
        if person.external_id in parse_qs(queue.query).get("author", []):
            queue.delete()
