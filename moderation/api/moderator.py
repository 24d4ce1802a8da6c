"""The calls that a moderator makes with their personal token."""

from typing import cast

from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api import answers, requests
from moderation.api.access import ModeratorView
from moderation.api.platform import answerable
from moderation.api.requests import validated
from moderation.api.schema import documented
from moderation.appeals.outcomes import waiting_appeals
from moderation.cases.claims import claim_next
from moderation.models import Case, Verdict
from moderation.review.conflicts import conflict_over
from moderation.review.decide import decide
from moderation.review.rules import cited_rule


class NextCase(ModeratorView):
    @documented(
        "next_case", {200: answers.CaseAnswer, 204: None}, request=requests.NextCaseSerializer
    )
    def post(self, request: Request) -> Response:
        """Claim the worst waiting case. Asking again renews the claim and gives the same case."""
        slug = validated(requests.NextCaseSerializer(data=request.data))["community"]
        member = self.membership(community__slug=slug)
        case_id = claim_next(member)
        lines = list(answerable().filter(case=case_id).order_by("pk")) if case_id else []
        if not lines:
            return Response(status=204)
        case = cast(Case, lines[0].case)
        lead = [line.pk for line in lines].index(case.comment_id)
        shown = answers.comment_answers(lines)
        return Response(
            answers.CaseAnswer(
                id=case.pk,
                version=lines[lead].version,
                comment=shown[lead],
                lines=shown if len(lines) > 1 else [],
                kind=case.kind,
                cause=case.cause,
                appeals=[appeal.text for appeal in waiting_appeals(case)],
                urgent=case.urgent_since is not None,
                claimed_until=case.claimed_until,
            )
        )


class CaseDecision(ModeratorView):
    @documented(
        "decide_case",
        {201: answers.DecisionAnswer, 409: answers.ConflictAnswer},
        request=requests.NewDecisionSerializer,
    )
    def post(self, request: Request, id: int) -> Response:
        """Keep or remove the comment, at the version that was shown."""
        member = self.membership(community__cases=id)
        sent = validated(requests.NewDecisionSerializer(data=request.data))
        comment_id, closed_at = Case.objects.values_list("comment", "closed_at").get(pk=id)
        if closed_at:
            raise conflict_over(member.community.comments.get(pk=comment_id), sent["version"])
        verdict = Verdict(sent["verdict"])
        rule = cited_rule(member.community, verdict, sent.get("rule"))
        decision = decide(
            member, {comment_id: sent["version"]}, verdict, rule=rule, message=sent["message"]
        )[0]
        return Response(
            answers.DecisionAnswer(
                id=decision.pk,
                verdict=sent["verdict"],
                comment=decision.comment.external_id,
                status=cast(answers.StatusName, decision.comment.status),
            ),
            201,
        )
