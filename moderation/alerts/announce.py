"""Find what cannot wait, and alert those who should deal with it."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from django.template.defaultfilters import pluralize
from django.utils import timezone

from moderation.alerts.send import send_alert
from moderation.cases.queue import open_cases, overdue_cases
from moderation.cases.stranded import nobody_can_take
from moderation.models import Case, Community, Notice
from moderation.record.locks import writing

# Between two alerts about what is not urgent.
PAUSE = timedelta(minutes=15)
_CASES_AT_ONCE = 10_000


def send_alerts() -> None:
    """Send what is due. What no channel took is tried again next time."""
    for community in Community.objects.all():
        _announce_new(community)
        if community.alert_email or community.alert_webhook:
            _announce_overdue(community)
            _announce_the_rest(community)


def _announce_new(community: Community) -> None:
    """Tell its team of each new urgent case; or the admins, if no team can be told or act."""
    new = open_cases(community).filter(urgent_since__isnull=False, alerted=Case.Alert.NOT_YET)
    by_team: dict[int | None, list[int]] = defaultdict(list)
    for id, team_id in new.values_list("pk", "team")[:_CASES_AT_ONCE]:
        by_team[team_id].append(id)
    if not by_team:
        return
    stranded = set(new.filter(nobody_can_take(community)).values_list("pk", flat=True))
    for_admins = by_team.pop(None, [])
    for team in community.teams.filter(pk__in=list(filter(None, by_team))):
        ids = by_team[team.pk]
        if send_alert(team, f"{_cases(ids, 'new urgent')} for your team."):
            _mark(community, ids, Case.Alert.AS_NEW, team=team)
            ids = [id for id in ids if id in stranded]
        for_admins += ids
    if for_admins and send_alert(community, f"{_cases(for_admins, 'new urgent')}."):
        _mark(community, for_admins, Case.Alert.AS_NEW)


def _announce_overdue(community: Community) -> None:
    late = overdue_cases(community, urgent=True).filter(alerted=Case.Alert.AS_NEW)
    ids = list(late.values_list("pk", flat=True)[:_CASES_AT_ONCE])
    if ids and send_alert(community, f"{_cases(ids, 'urgent')} overdue."):
        _mark(community, ids, Case.Alert.AS_OVERDUE)


def _announce_the_rest(community: Community) -> None:
    now = timezone.now()
    since = community.alerted_at or community.created_at - timedelta(days=1)
    if since > now - PAUSE:
        return
    in_time_then = since - timedelta(minutes=community.target_minutes)
    overdue = overdue_cases(community, urgent=False).filter(opened_at__gte=in_time_then).count()
    noticed = set(community.notices.filter(created_at__gt=since).values_list("kind", flat=True))
    news = {
        f"{overdue} more case{pluralize(overdue)} overdue.": overdue,
        "Automatic removals reached their hourly cap.": Notice.Kind.REMOVAL_CAP in noticed,
        "Earned automation has been turned off.": Notice.Kind.UNEARNED in noticed,
        "A model file was damaged.": Notice.Kind.DAMAGED in noticed,
    }
    lines = [line for line, happened in news.items() if happened]
    if lines and send_alert(community, " ".join(lines)):
        Community.objects.filter(pk=community.pk).update(alerted_at=now)


def _cases(ids: list[int], kind: str) -> str:
    return f"{len(ids):,} {kind} case{pluralize(len(ids))}"


def _mark(community: Community, ids: Iterable[int], alerted: Case.Alert, **still: object) -> None:
    with writing(community.pk):
        Case.objects.filter(pk__in=ids, **still).update(alerted=alerted)
