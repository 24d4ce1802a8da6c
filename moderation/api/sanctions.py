"""The calls with which a moderator sanctions an author, and takes that back."""

from datetime import timedelta

from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api import answers, requests
from moderation.api.access import ModeratorView
from moderation.api.describe import sanction_answer
from moderation.api.requests import validated
from moderation.api.schema import documented
from moderation.authors.sanctions import sanction, undo_sanction
from moderation.models import Sanction
from moderation.record.errors import Refused
from moderation.record.locks import writing
from moderation.web.private_links import private_link

# Within this time the same request is a retry, and not a second warning.
_RETRIES = timedelta(hours=1)


class Sanctions(ModeratorView):
    @documented(
        "sanction_author",
        {200: answers.ImposedAnswer, 201: answers.ImposedAnswer, 409: answers.ConflictAnswer},
        request=requests.NewSanctionSerializer,
    )
    def post(self, request: Request) -> Response:
        """Warn, mute or ban an author, or remove all their comments. A repeat gets 200."""
        sent = validated(requests.NewSanctionSerializer(data=request.data))
        member = self.membership(community__slug=sent.pop("community"))
        people = member.community.authors.filter(erased=False)
        if not (author := people.filter(external_id=sent.pop("author")).first()):
            raise Refused("No author has this id.", "author")
        recent = author.sanctions.filter(
            by=member.user, undone_at=None, created_at__gt=timezone.now() - _RETRIES
        )
        days = sent.get("days") if sent["kind"] in Sanction.LASTING else None
        with writing(member.community_id):
            alike = recent.filter(kind=sent["kind"], reason=sent["reason"])
            same = next((one for one in alike if _days(one) == days), None)
            made = same or sanction(member, author, **sent)
        answer = answers.ImposedAnswer(
            **sanction_answer(made),
            id=made.pk,
            removed=member.community.decisions.filter(batch=made.batch).count()
            if made.batch
            else 0,
            statement_url=private_link("sanction-statement", made.pk),
        )
        return Response(answer, 200 if same else 201)


class OneSanction(ModeratorView):
    @documented("undo_sanction", {204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Undo a sanction, and restore the comments that it removed."""
        member = self.membership(community__sanctions=id)
        with writing(member.community_id):
            if not (made := get_object_or_404(Sanction, pk=id)).undone_at:
                undo_sanction(member, made)
        return Response(status=204)


def _days(made: Sanction) -> int | None:
    return (made.until - made.created_at).days if made.until else None
