"""The calls that a moderator makes with their personal token."""

from typing import Any, cast

from django.db.models import F, Q
from rest_framework.request import Request
from rest_framework.response import Response

from moderation.api import answers, requests
from moderation.api.access import ModeratorView
from moderation.api.describe import comment_answers, sanction_answer
from moderation.api.platform import answerable
from moderation.api.requests import validated
from moderation.api.schema import documented
from moderation.authors.sanctions import decide_appeal
from moderation.cases.claims import claim_next
from moderation.cases.queue import shown_to
from moderation.models import Appeal, Case, Comment, Verdict
from moderation.models.automation import acting_hits
from moderation.privacy.evidence.preserve import readable_evidence
from moderation.review.conflicts import conflict_over
from moderation.review.decide import decide
from moderation.review.rules import cited_rule

_PAGE = 100


class NextCase(ModeratorView):
    @documented(
        "next_case", {200: answers.CaseAnswer, 204: None}, request=requests.CommunitySerializer
    )
    def post(self, request: Request) -> Response:
        """Claim the worst waiting case. Asking again renews the claim and gives the same case."""
        slug = validated(requests.CommunitySerializer(data=request.data))["community"]
        member = self.membership(community__slug=slug)
        if not (case_id := claim_next(member)):
            return Response(status=204)
        lines = list(
            answerable()
            .filter(Q(erased=False) | Q(case__comment=F("pk")), case=case_id)
            .order_by("pk")
        )
        case = cast(Case, lines[0].case) if lines else Case.objects.get(pk=case_id)
        if case.is_teaching:
            lines = [answerable().get(pk=case.comment_id or 0)]
            lines[0].case, lines[0].score = case, None
        shown = dict(zip(lines, comment_answers(lines), strict=True))
        lead = next((line for line in lines if line.pk == case.comment_id), None)
        if lead and not lead.revision.has_text:
            for preserved in readable_evidence(member, lead)[:1]:
                shown[lead]["text"] = "\n".join(
                    one["text"] for one in preserved.case_file["revisions"]
                )
        flagged = case.revision if lead and case.revision_id != lead.current_id else None
        appeals = Appeal.objects.on(case) if case.kind == Case.Kind.APPEAL else []
        hits = [] if case.is_teaching else acting_hits().filter(revision=case.revision_id or 0)
        return Response(
            answers.CaseAnswer(
                id=case.pk,
                version=(lead or case.subject).version,
                comment=shown[lead] if lead else None,
                sanction=sanction_answer(case.sanction) if case.sanction else None,
                flagged_text=flagged.text if flagged else None,
                lines=list(shown.values()) if len(lines) > 1 else [],
                kind=case.kind,
                cause=case.cause,
                automations=[{"name": hit.automation.name, "on": hit.on} for hit in hits],
                appeals=[appeal.text for appeal in appeals],
                urgent=case.urgent_since is not None,
                team=case.team.name if case.team else None,
                claimed_until=case.claimed_until,
            )
        )


class Cases(ModeratorView):
    @documented("list_cases", {200: answers.CasesAnswer}, parameters=[requests.CasesSerializer])
    def get(self, request: Request) -> Response:
        """List cases, oldest first, and claim none. Pass `next` as `after` to go on."""
        asked = validated(requests.CasesSerializer(data=request.query_params.dict()))
        member = self.membership(community__slug=asked["community"])
        cases = member.community.cases.filter(
            shown_to(member), chance=None, closed_at__isnull=asked["state"] == "open"
        )
        if "urgent" in asked:
            cases = cases.filter(urgent_since__isnull=not asked["urgent"])
        if "team" in asked:
            cases = cases.filter(team__name__iexact=asked["team"])
        related = cases.select_related("team", "claimed_by", "sanction__author")
        found = list(related.filter(pk__gt=asked["after"]).order_by("pk")[: _PAGE + 1])
        comments = list(answerable().filter(pk__in=[case.comment_id or 0 for case in found]))
        shown = dict(zip(comments, comment_answers(comments), strict=True))
        by_id = {comment.pk: comment for comment in comments}
        results = [
            answers.ListedCase(
                id=case.pk,
                version=((comment := by_id.get(case.comment_id or 0)) or case.subject).version,
                comment=shown[comment] if comment else None,
                sanction=sanction_answer(case.sanction) if case.sanction else None,
                kind=case.kind,
                cause=case.cause,
                urgent=case.urgent_since is not None,
                escalated=case.escalated,
                team=case.team.name if case.team else None,
                claimed_by=case.claimed_by.username if case.holder_id and case.claimed_by else None,
                opened_at=case.opened_at,
                closed_at=case.closed_at,
            )
            for case in found[:_PAGE]
        ]
        cursor = results[-1]["id"] if len(found) > _PAGE else None
        return Response(answers.CasesAnswer(results=results, next=cursor))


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


def _decided(id: int, verdict: Any, comment: Comment | None) -> Response:
    status = cast(answers.StatusName, comment.status) if comment else None
    answer = answers.DecisionAnswer(
        id=id, verdict=verdict, comment=comment.external_id if comment else None, status=status
    )
    return Response(answer, 201)
