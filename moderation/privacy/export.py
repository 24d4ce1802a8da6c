"""All that a community holds on one person, for them to read. It never names another."""

from typing import Any

from moderation.models import Appeal, Author, Comment
from moderation.web.private_links import private_link


def export_person(person: Author) -> dict[str, Any]:
    comments = person.comments.filter(erased=False, is_account=False).order_by("pk")
    account = person.comments.filter(is_account=True).first()
    parts = ("revisions__scores", "decisions__rule", "appeals")
    return {
        "id": person.external_id,
        "profile": person.profile,
        "name_and_bio": _comment(account) if account else None,
        "mark": person.mark,
        # Moderators' notes may name reporters, so only their dates are given.
        "notes": [{"text": None, "created_at": note.created_at} for note in person.notes.all()],
        "sanctions": [
            {
                **{
                    name: getattr(one, name)
                    for name in ("kind", "reason", "created_at", "until", "undone_at")
                },
                "appeal": _appeal(one.appeal) if hasattr(one, "appeal") else None,
            }
            for one in person.sanctions.select_related("appeal").order_by("pk")
        ],
        "comments": [_comment(one) for one in comments.prefetch_related(*parts).iterator(500)],
        "reports": [
            {
                "comment": report.comment.external_id,
                "reason": report.reason.slug,
                "note": report.note,
                "email": report.email,
                "created_at": report.created_at,
                "receipt_url": private_link("receipt", report.pk),
                "appeal": next(map(_appeal, report.appeals.order_by("-pk")), None),
                "withdrawn_at": report.withdrawn_at,
            }
            for report in person.reports.select_related("comment", "reason").order_by("pk")
        ],
    }


def _comment(comment: Comment) -> dict[str, Any]:
    return {
        **{
            name: getattr(comment, name)
            for name in ("channel", "thread", "parent", "status", "created_at")
        },
        "id": comment.external_id,
        "revisions": [
            {
                **{
                    name: getattr(one, name)
                    for name in ("text", "url", "metadata", "facts", "received_at")
                },
                "scores": [{"model": s.model, "score": s.value} for s in one.scores.all()],
            }
            for one in comment.revisions.all()
        ],
        "decisions": [
            {
                "verdict": decision.verdict,
                "rule": decision.rule and decision.rule.title,
                "automatic": decision.by_id is None,
                "created_at": decision.created_at,
                "undone_at": decision.undone_at,
            }
            for decision in comment.decisions.all()
        ],
        "appeals": [_appeal(appeal) for appeal in comment.appeals.all() if not appeal.report_id],
    }


def _appeal(appeal: Appeal) -> dict[str, Any]:
    fields = ("text", "created_at", "answered_at", "is_upheld", "message")
    return {name: getattr(appeal, name) for name in fields}
