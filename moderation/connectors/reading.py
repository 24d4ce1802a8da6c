"""What connectors share in storing what they have read."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from moderation.intake.authors import update_profiles
from moderation.intake.delete import delete_comment
from moderation.intake.incoming import Incoming
from moderation.intake.serializers import IncomingCommentSerializer
from moderation.models import Comment, Community, Connection
from moderation.models.case import NOTE_LENGTH
from moderation.models.comment import TEXT_LENGTH
from moderation.record.errors import Refused
from moderation.record.locks import writing
from moderation.record.text import storable
from moderation.reports.file import file_report

type Json = dict[str, Any]

_NAME_LENGTH = 200


def incoming(given: Json) -> Incoming | None:
    """Check a comment as the API would. A bad detail is left out, as refusing would let it by."""
    given = given | {"text": (given.get("text") or "")[:TEXT_LENGTH]}
    checked = IncomingCommentSerializer(data=given)
    if not checked.is_valid():
        good = {name: value for name, value in given.items() if name not in checked.errors}
        checked = IncomingCommentSerializer(data=good)
    return checked.validated_data if checked.is_valid() else None


def person(id: str, name: str | None) -> Json:
    return {"id": id, "name": (name or "")[:_NAME_LENGTH] or None}


def report(
    community: Community, id: str, reporter: Json, reason: str = "other", note: str = ""
) -> bool:
    """File a report, unless its comment is unknown or erased. `reporter` is as `person` gives."""
    reasons = {one.slug: one for one in community.reasons.filter(retired=False)}
    chosen = reasons.get(reason) or reasons.get("other") or list(reasons.values())[-1]
    with suppress(Refused), writing(community.pk):
        said = storable(note[:NOTE_LENGTH])
        filed, _ = file_report(community, id, reporter=reporter["id"], reason=chosen, note=said)
        if reporter["name"]:
            update_profiles([(filed.reporter_id, {"name": storable(reporter["name"])})])
        return True
    return False


def deleted(community: Community, ids: list[str]) -> None:
    for id in community.comments.filter(external_id__in=ids).values_list("pk", flat=True):
        delete_comment(community, id)


def adopt(community: Community, prefix: str, old_id: str, new_id: str) -> None:
    """Give an author whom the first release stored without a prefix the id that they have now."""
    others = Comment.objects.filter(author__community=community, author__external_id=old_id)
    elsewhere = others.exclude(external_id__startswith=prefix).exclude(is_account=True)
    if not others.exists() or elsewhere.exists():
        return
    with writing(community.pk):
        if not community.authors.filter(external_id=new_id).exists():
            community.authors.filter(external_id=old_id).update(external_id=new_id)


def read_pages(connection: Connection, read_page: Callable[[], bool], most: int) -> None:
    """Read while there is more. Progress is saved after each page, so that a failure loses none."""
    for _ in range(most):
        more = read_page()
        same_site = Connection.objects.filter(pk=connection.pk, address=connection.address)
        same_site.update(progress=connection.progress)
        if not more:
            return
