"""Send an alert by e-mail or chat, to a team or to the admins."""

from django.conf import settings
from django.core.mail import send_mail
from django.urls import reverse

from moderation.models import Community, Team
from moderation.web.mail import MailFailed, sending_mail
from moderation.web.outbound import NoAnswer, call, session_for


def send_alert(to: Community | Team, news: str) -> bool:
    """Send through each channel that is set, and return whether any took it.

    What went wrong is kept in `alert_error`. No comment is quoted.
    """
    community = to.community if isinstance(to, Team) else to
    link = settings.SITE_URL + reverse("desk", args=[community.slug])
    text = f"Flagdesk, {community.slug}: {news} {link}"
    failures = []
    if to.alert_email:
        failures.append(_mail(to.alert_email, f"Flagdesk: {community.slug} needs you", text))
    if to.alert_webhook:
        failures.append(_post(to.alert_webhook, text))
    if (error := " ".join(filter(None, failures))) != to.alert_error:
        to.alert_error = error
        type(to).objects.filter(pk=to.pk).update(alert_error=error)
    return "" in failures


def failed_alerts(community: Community) -> list[tuple[Team | None, str]]:
    """Return what went wrong with the last alert to each team, and to the admins (None)."""
    teams = community.teams.filter(retired=False).exclude(alert_error="")
    own = [(None, community.alert_error)] if community.alert_error else []
    return [*own, *((team, team.alert_error) for team in teams)]


def _mail(address: str, subject: str, text: str) -> str:
    try:
        with sending_mail():
            send_mail(subject, text, None, [address])
    except MailFailed as error:
        return str(error)
    return ""


def _post(url: str, text: str) -> str:
    # Slack and Mattermost read "text", Discord "content".
    body = {"text": text, "content": text}
    try:
        with session_for(url) as session:
            status = call(session, "POST", url, most_bytes=0, json=body).status
    except NoAnswer as error:
        return f"The chat webhook failed. {error}"
    return f"The chat webhook failed. It answered {status}." if status >= 300 else ""
