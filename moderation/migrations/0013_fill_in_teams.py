from django.db import migrations

LOGGED = {
    "policy_changed": ("settings", "Changed settings"),
    "model_changed": ("model", "Switched the live model"),
}
AS_NEW = 1


def fill_in_alerts(apps, schema_editor):
    for community in apps.get_model("moderation", "Community").objects.all():
        community.target_minutes = 60 * community.overdue_hours
        community.save(update_fields=["target_minutes"])
        if community.alerted_at:
            community.cases.filter(urgent_since__lte=community.alerted_at).update(alerted=AS_NEW)


def begin_the_admin_log(apps, schema_editor):
    """Copy the changes that events recorded. Those kept no value from before."""
    events = apps.get_model("moderation", "Event").objects.filter(comment=None, kind__in=LOGGED)
    for event in events.select_related("by").order_by("pk"):
        area, action = LOGGED[event.kind]
        apps.get_model("moderation", "LogEntry").objects.create(
            community_id=event.community_id,
            created_at=event.created_at,
            by=event.by,
            who=event.by.username if event.by else "Flagdesk, or a command",
            area=area,
            action=action,
            after=event.details or {},
        )


class Migration(migrations.Migration):
    dependencies = [("moderation", "0012_teams_and_evidence")]

    operations = [migrations.RunPython(fill_in_alerts), migrations.RunPython(begin_the_admin_log)]
