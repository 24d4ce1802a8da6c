"""The calls that a platform makes with its community's key."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api import answers, requests
from moderation.api.access import PlatformView
from moderation.api.answers import CommentAnswer
from moderation.api.describe import comment_answers, event_answer
from moderation.api.requests import validated
from moderation.api.schema import documented
from moderation.delivery.feed import feed
from moderation.intake.delete import delete_comment
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.intake.serializers import IncomingCommentSerializer, id_and_profile
from moderation.models import Comment, Report
from moderation.policy.gather import policy_of
from moderation.policy.outcome import opens_a_case
from moderation.privacy.erase import erase_author
from moderation.privacy.export import export_person
from moderation.record.admin_log import log_export
from moderation.record.errors import Refused
from moderation.reports.file import file_report, report_account, withdraw_report
from moderation.scoring.damage import working_model
from moderation.scoring.worker import score_now
from moderation.web.private_links import private_link

_ONE_OR_MANY = CommentAnswer | list[CommentAnswer]


def answerable() -> QuerySet[Comment]:
    return Comment.objects.select_related("current", "score", "case")


class Comments(PlatformView):
    @documented(
        "send_comments",
        {200: _ONE_OR_MANY, 202: _ONE_OR_MANY},
        request=requests.ONE_OR_MANY_COMMENTS,
        parameters=[requests.WaitSerializer],
    )
    def post(self, request: Request) -> Response:
        """Send a comment, or a list of up to 1,000. A known id with other text is an edit."""
        wait = validated(requests.WaitSerializer(data=request.query_params))["wait"]
        many = isinstance(request.data, list)
        options: dict[str, Any] = {"many": True, "max_length": requests.BATCH} if many else {}
        sent = validated(IncomingCommentSerializer(data=request.data, **options))
        incoming: list[Incoming] = sent if many else [sent]
        if wait:
            requests.check_waiting_size(one.text for one in incoming)

        comments = receive(self.community, incoming)
        if wait:
            score_now(self.community, [comment.revision.pk for comment in comments])
            comments = list(answerable().filter(pk__in=[comment.pk for comment in comments]))
        by_id = {answer["id"]: answer for answer in comment_answers(comments)}
        in_order = [by_id[one.id] for one in incoming]
        return Response(in_order if many else in_order[0], 200 if wait else 202)


class OneComment(PlatformView):
    @documented("get_comment", {200: CommentAnswer})
    def get(self, request: Request, id: str) -> Response:
        """Read a comment's status, score and case."""
        return Response(comment_answers([self._find(id)])[0])

    @documented("delete_comment", {200: CommentAnswer})
    def delete(self, request: Request, id: str) -> Response:
        """Say that the comment is gone from the platform. This is final."""
        delete_comment(self.community, self._find(id).pk)
        return Response(comment_answers([self._find(id)])[0])

    def _find(self, id: str) -> Comment:
        return get_object_or_404(answerable(), community=self.community, external_id=id)


class OneAuthor(PlatformView):
    @documented("export_author", {200: dict[str, Any]})
    def get(self, request: Request, id: str) -> Response:
        """Get all that is held on an author or reporter."""
        person = get_object_or_404(self.community.authors, external_id=id, erased=False)
        log_export(self.community, self.key, f"all on person no. {person.pk}")
        return Response(export_person(person))

    @documented("erase_author", {202: answers.ErasureAnswer})
    def delete(self, request: Request, id: str) -> Response:
        """Erase a person's name, comments and report notes. The answer lists what was kept."""
        kept = [
            answers.PreservedAnswer(
                comment=one.comment.external_id, reason=one.reason, until=one.until
            )
            for one in erase_author(self.community, id, by=self.key)
        ]
        return Response(answers.ErasureAnswer(preserved=kept), 202)


class Reports(PlatformView):
    @documented(
        "file_report",
        {200: answers.ReportAnswer, 201: answers.ReportAnswer},
        request=requests.NewReportSerializer,
    )
    def post(self, request: Request) -> Response:
        """File a user's report. A repeat gets 200, and corrects its reason or note."""
        sent = validated(requests.NewReportSerializer(data=request.data))
        reasons = {reason.slug: reason for reason in self.community.reasons.filter(retired=False)}
        if sent["reason"] not in reasons:
            raise Refused(f"Use one of: {', '.join(reasons)}.", field="reason")
        said: dict[str, Any] = {
            name: sent.get(name) or "" for name in ("reporter", "note", "email")
        }
        said["reason"] = reasons[sent["reason"]]
        report, is_new = (
            file_report(self.community, sent["comment"], **said)
            if sent.get("comment")
            else report_account(self.community, *id_and_profile(sent["author"]), **said)
        )
        comment = comment_answers([report.comment])[0]
        answer = answers.ReportAnswer(
            id=report.pk,
            comment=comment,
            reason=report.reason.slug,
            receipt_url=private_link("receipt", report.pk),
        )
        return Response(answer, 201 if is_new else 200)


class OneReport(PlatformView):
    @documented("withdraw_report", {204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Withdraw a report that no moderator has answered yet."""
        withdraw_report(get_object_or_404(Report, pk=id, comment__community=self.community))
        return Response(status=204)


class Scores(PlatformView):
    is_scoring = True

    @documented("score_texts", {200: answers.ScoresAnswer}, request=requests.TextsSerializer)
    def post(self, request: Request) -> Response:
        """Score texts with the community's model, and store nothing."""
        texts = validated(requests.TextsSerializer(data=request.data))["texts"]
        policy = policy_of(self.community)
        results = [
            answers.ScoreAnswer(
                score=r.score,
                flagged=opens_a_case(text, r, policy),
                categories=r.categories,
                rules=r.rules,
                language=r.language,
                checked=r.checked,
            )
            for text, r in zip(
                texts, working_model(self.community).cascade.score(texts), strict=True
            )
        ]
        return Response(answers.ScoresAnswer(results=results))


class Events(PlatformView):
    @documented("list_events", {200: answers.EventsAnswer}, parameters=[requests.CursorSerializer])
    def get(self, request: Request) -> Response:
        """List decisions and changes of status, in order. Pass `next` as `after` to go on."""
        asked = validated(requests.CursorSerializer(data=request.query_params))
        results = [event_answer(event) for event in feed(self.community, **asked)]
        cursor = results[-1]["number"] if results else asked["after"]
        return Response(answers.EventsAnswer(results=results, next=cursor))
