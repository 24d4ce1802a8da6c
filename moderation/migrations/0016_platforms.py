import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0015_remove_overdue_hours"),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="suggests",
            field=models.BooleanField(
                default=False,
                verbose_name="but may also suggest labels, as Coral does with its feedback",
            ),
        ),
        migrations.AddField(
            model_name="community",
            name="first_event_number",
            field=models.BigIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="connection",
            name="options",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="connection",
            name="secret",
            field=models.CharField(max_length=500),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("delivered", "Delivered"),
                    ("trial", "Trial only"),
                    ("skipped", "Not done"),
                    ("forbidden", "Forbidden"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="PlatformState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=32)),
                ("facts", models.JSONField()),
                (
                    "comment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.comment",
                    ),
                ),
                (
                    "connection",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="states",
                        to="moderation.connection",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("connection", "subject"), name="one_platform_state"
                    )
                ],
            },
        ),
    ]
