"""This app's part in erasing a person."""

from typing import Any
from urllib.parse import parse_qs

from django.db.models import Q

from annotate.models import Cluster, Standing
from moderation.models import Author, Label


def forget(person: Author, **_: Any) -> None:
    for ties in (person.ties_in, person.ties_out):
        ties.all().delete()
    Standing.objects.filter(author=person).delete()
    Cluster.objects.filter(members__revision__comment__author=person).update(name="")
    theirs = Label.objects.filter(revision__comment__author=person).values("group")
    person.community.cluster_verdicts.filter(Q(group__in=theirs) | Q(cluster__name="")).update(
        name=""
    )
    for queue in person.community.saved_queues.all():
        if person.external_id in parse_qs(queue.query).get("author", []):
            queue.delete()
