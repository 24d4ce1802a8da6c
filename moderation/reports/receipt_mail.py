"""E-mail reporters that their report has an outcome."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from moderation.appeals.outcomes import outcome_of
from moderation.models import Report
from moderation.web.private_links import private_link

logger = logging.getLogger(__name__)

_TIME_TO_UNDO = timedelta(minutes=2)
_GIVEN_UP_AFTER = timedelta(days=7)


def send_receipts() -> None:
    if not settings.CAN_SEND_EMAIL:
        return
    due = Report.objects.filter(mail_due=True).exclude(
        comment__case__closed_at=None, comment__case__isnull=False
    )
    for report in due.select_related("comment__community"):
        decision = outcome_of(report).decision
        if not decision or decision.created_at > timezone.now() - _TIME_TO_UNDO:
            continue
        try:
            _send(report)
        except OSError as error:
            logger.warning("Could not send a receipt: %s", type(error).__name__)
            if max(decision.created_at, report.created_at) > timezone.now() - _GIVEN_UP_AFTER:
                continue
        Report.objects.filter(pk=report.pk).update(mail_due=False)


def _send(report: Report) -> None:
    """Mail the receipt's link. The address is unconfirmed, so nothing in it is a stranger's."""
    with translation.override(report.language):
        subject = _("Your report has been reviewed")
        body = _("The moderators of %(community)s have reviewed your report. The outcome is here:")
    body %= {"community": report.comment.community.name}
    send_mail(subject, f"{body}\n\n{private_link('receipt', report.pk)}\n", None, [report.email])
