"""Record a decision that a platform's own staff made there."""

from moderation.models import Comment, Member, User, Verdict
from moderation.record.locks import writing
from moderation.review.decide import decide


def decide_as_staff(platform: str, comment: Comment, verdict: Verdict) -> None:
    """Close the comment's case, whoever holds it, and teach the model."""
    community = comment.community
    with writing(community.pk):
        comment = Comment.objects.get(pk=comment.pk)
        if comment.decided_by_a_person and comment.decision and comment.decision.verdict == verdict:
            return
        free = {"claimed_until": None, "barred": None}
        community.cases.filter(pk=comment.case_id or 0, closed_at=None).update(**free)
        staff = Member(pk=0, community=community, user=_user(platform), role=Member.Role.ADMIN)
        decide(staff, {comment.pk: comment.version}, verdict)


def _user(platform: str) -> User:
    """Return an account that only gives these decisions a name. No member's ends in a space."""
    closed = {"password": "!", "is_active": False}
    return User.objects.get_or_create(username=f"{platform} staff ", defaults=closed)[0]
