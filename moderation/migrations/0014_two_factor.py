from base64 import b32encode

from django.core.management import call_command
from django.db import migrations

DEVICES = "otp_totp_totpdevice"


def move_devices(apps, devices):
    """Store django-otp's devices as django-allauth's. Restoring a backup calls this too."""
    for device in devices:
        if device["confirmed"]:
            secret = b32encode(bytes.fromhex(device["key"])).decode()
            apps.get_model("mfa", "Authenticator").objects.get_or_create(
                user_id=device["user_id"], type="totp", defaults={"data": {"secret": secret}}
            )


def copy_addresses(apps, schema_editor):
    """These could reset a password, so they count as confirmed. Of two that are alike, one does."""
    addresses = apps.get_model("account", "EmailAddress").objects
    for user in apps.get_model("moderation", "User").objects.exclude(email="").order_by("pk"):
        is_first = not addresses.filter(email=user.email.lower()).exists()
        state = {"primary": True, "verified": is_first}
        addresses.get_or_create(user=user, email=user.email.lower(), defaults=state)


def change_libraries(apps, schema_editor):
    connection = schema_editor.connection
    tables = connection.introspection.table_names()
    with connection.cursor() as cursor:
        if DEVICES in tables:
            cursor.execute(f'SELECT user_id, "key", confirmed FROM {DEVICES} ORDER BY id')
            names = ("user_id", "key", "confirmed")
            move_devices(apps, [dict(zip(names, row, strict=True)) for row in cursor.fetchall()])
        # Backwards, as django-axes has a table that refers to one before it.
        for table in sorted(tables, reverse=True):
            if table == DEVICES or table.startswith("axes_"):
                cursor.execute(f"DROP TABLE {table}")
    call_command("createcachetable", verbosity=0)


class Migration(migrations.Migration):
    # Each step can be repeated, and PostgreSQL drops no table in a transaction with checks due.
    atomic = False
    dependencies = [
        ("moderation", "0013_fill_in_teams"),
        ("account", "0009_emailaddress_unique_primary_email"),
        ("mfa", "0003_authenticator_type_uniq"),
    ]

    operations = [migrations.RunPython(change_libraries), migrations.RunPython(copy_addresses)]
