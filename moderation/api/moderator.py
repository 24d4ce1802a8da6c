"""The calls that a moderator makes with their personal token."""

from typing import Any, cast

from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api import answers, requests
from moderation.api.access import ModeratorView
from moderation.api.platform import answerable
from moderation.api.requests import validated
from moderation.api.schema import documented
from moderation.authors.sanctions import decide_appeal
from moderation.cases.claims import claim_next
from moderation.models import Appeal, Case, Comment, Sanction, Verdict
from moderation.models.automation import acting_hits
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
        if not (case_id := claim_next(member)):
            return Response(status=204)
        lines = list(answerable().filter(case=case_id, erased=False).order_by("pk"))
        case = cast(Case, lines[0].case) if lines else Case.objects.get(pk=case_id)
        if case.is_teaching:
            lines = [answerable().get(pk=case.comment_id or 0)]
            lines[0].case, lines[0].score = case, None
        shown = dict(zip(lines, answers.comment_answers(lines), strict=True))
        lead = next((line for line in lines if line.pk == case.comment_id), None)
        flagged = case.revision if lead and case.revision_id != lead.current_id else None
        appeals = Appeal.objects.on(case) if case.kind == Case.Kind.APPEAL else []
        hits = [] if case.is_teaching else acting_hits().filter(revision=case.revision_id or 0)
        return Response(
            answers.CaseAnswer(
                id=case.pk,
                version=(lead or case.subject).version,
                comment=shown[lead] if lead else None,
                sanction=_appealed(case.sanction) if case.sanction else None,
                flagged_text=flagged.text if flagged else None,
                lines=list(shown.values()) if len(lines) > 1 else [],
                kind=case.kind,
                cause=case.cause,
                automations=[{"name": hit.automation.name, "on": hit.on} for hit in hits],
                appeals=[appeal.text for appeal in appeals],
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
        """Keep or remove the comment, at the version that was shown. Keep lifts a sanction."""
        member = self.membership(community__cases=id)
        sent = validated(requests.NewDecisionSerializer(data=request.data))
        case, verdict = Case.objects.get(pk=id), Verdict(sent["verdict"])
        version, message = sent["version"], sent["message"]
        if case.closed_at:
            raise conflict_over(case.subject, version)
        if case.sanction:
            appeal = decide_appeal(member, case.sanction, version, verdict, message)
            return _decided(appeal.pk, verdict, None)
        rule = cited_rule(member.community, verdict, sent.get("rule"))
        decision = decide(
            member,
            {case.comment_id or 0: version},
            verdict,
            rule=rule,
            message=message,
            support=sent["support"],
            removes_copies=sent["remove_copies"],
        )[0]
        return _decided(decision.pk, verdict, decision.comment)


def _appealed(sanction: Sanction) -> answers.AppealedSanction:
    author = sanction.author.external_id
    return {
        "author": author,
        "kind": sanction.kind,
        "reason": sanction.reason,
        "until": sanction.until,
    }


def _decided(id: int, verdict: Any, comment: Comment | None) -> Response:
    status = cast(answers.StatusName, comment.status) if comment else None
    answer = answers.DecisionAnswer(
        id=id, verdict=verdict, comment=comment.external_id if comment else None, status=status
    )
    return Response(answer, 201)
