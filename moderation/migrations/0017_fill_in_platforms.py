from django.db import migrations


def remember_discord_bans(apps, schema_editor):
    """Let the bans that stand be lifted. Each was made on Discord with its reason as it is."""
    connections = apps.get_model("moderation", "Connection").objects.filter(kind="discord")
    for connection in connections.exclude(mode="trial"):
        bans = connection.community.sanctions.filter(kind="ban", undone_at=None, has_ended=False)
        for ban in bans:
            connection.states.create(subject=f"sanction {ban.pk}", facts={"reason": ban.reason})


class Migration(migrations.Migration):
    dependencies = [("moderation", "0016_platforms")]

    operations = [migrations.RunPython(remember_discord_bans)]
