"""Tell a community's admins, by e-mail or chat, that cases cannot wait."""

from datetime import datetime, timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from moderation.cases.queue import open_cases
from moderation.models import Community, Notice
from moderation.web.outbound import session_for

# At most one alert in this time, so that a wave sends one.
PAUSE = timedelta(minutes=15)


def send_alerts() -> None:
    now = timezone.now()
    for community in Community.objects.exclude(alert_email="", alert_webhook=""):
        if community.alerted_at and community.alerted_at > now - PAUSE:
            continue
        if news := _news(community, now):
            failures = send_alert(community, news)
            # If no channel took it, the next sweep tries again.
            reached = len(failures) < bool(community.alert_email) + bool(community.alert_webhook)
            Community.objects.filter(pk=community.pk).update(
                alerted_at=now if reached else community.alerted_at, alert_error=" ".join(failures)
            )


def send_alert(community: Community, news: str) -> list[str]:
    """Send through each channel that is set, and return what went wrong. No comment is quoted."""
    link = settings.SITE_URL + reverse("desk", args=[community.slug])
    text = f"Flagdesk, {community.slug}: {news} {link}"
    failures = []
    if community.alert_email:
        try:
            if not settings.CAN_SEND_EMAIL:
                raise OSError("EMAIL_URL is not set")
            send_mail(f"Flagdesk: {community.slug} needs you", text, None, [community.alert_email])
        except OSError as error:
            failures.append(f"The e-mail was not sent ({type(error).__name__}).")
    if community.alert_webhook:
        try:
            _post(community.alert_webhook, text)
        except (OSError, ValueError) as error:
            failures.append(f"The chat webhook failed ({type(error).__name__}).")
    return failures


def _news(community: Community, now: datetime) -> str:
    """Say what has become urgent or overdue since the last alert."""
    since = community.alerted_at or community.created_at - timedelta(days=1)
    overdue_after = timedelta(hours=community.overdue_hours)
    cases = open_cases(community)
    urgent = cases.filter(urgent_since__gt=since).count()
    overdue = cases.filter(opened_at__range=(since - overdue_after, now - overdue_after)).count()
    noticed = set(community.notices.filter(created_at__gt=since).values_list("kind", flat=True))
    news = {
        f"{urgent} new urgent case{pluralize(urgent)}.": urgent,
        f"{overdue} more case{pluralize(overdue)} overdue.": overdue,
        "Automatic removals reached their hourly cap.": Notice.Kind.REMOVAL_CAP in noticed,
        "Earned automation has been turned off.": Notice.Kind.UNEARNED in noticed,
    }
    return " ".join(line for line, happened in news.items() if happened)


def _post(url: str, text: str) -> None:
    # Slack and Mattermost read "text", Discord "content".
    body = {"text": text, "content": text}
    with session_for(url) as session, session.post(url, json=body, stream=True) as response:
        if response.status_code >= 300:
            raise ConnectionError(response.status_code)
