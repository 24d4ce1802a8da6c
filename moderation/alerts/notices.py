"""Tell members of something once, however long it goes on."""

from datetime import timedelta

from moderation.models import Member, Notice
from moderation.record.change import Change

# After this much quiet, the same thing happening again is news.
_QUIET = timedelta(hours=6)


def raise_notice(
    change: Change, kind: Notice.Kind, *, add: int, start: int = 0, **subject: int | None
) -> None:
    """Add to the count of the running notice about the subject, or begin one at `start` + `add`."""
    about = {"kind": kind, "comment_id": None, "author_id": None, **subject}
    running = change.community.notices.filter(**about, updated_at__gt=change.now - _QUIET).first()
    notice = running or Notice(
        community=change.community, count=start, created_at=change.now, **about
    )
    notice.count += add
    notice.updated_at = change.now
    notice.save()


def dismiss(member: Member, notice_id: int) -> None:
    notices = member.community.notices.filter(pk=notice_id)
    (notices if member.is_admin else notices.exclude(kind__in=Notice.FOR_ADMINS)).update(
        dismissed=True
    )
