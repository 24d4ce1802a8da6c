import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0011_delete_watchedphrase"),
    ]

    operations = [
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("case_file", models.JSONField()),
                ("people", models.JSONField()),
                ("reason", models.CharField(max_length=500)),
                ("created_at", models.DateTimeField()),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("who", models.CharField(max_length=200)),
                (
                    "area",
                    models.CharField(
                        choices=[
                            ("settings", "Settings"),
                            ("policy", "Policy"),
                            ("members", "Members"),
                            ("keys", "Keys"),
                            ("connections", "Connections"),
                            ("model", "Model"),
                            ("evidence", "Evidence"),
                            ("erasures", "Erasures"),
                            ("exports", "Exports"),
                        ],
                        max_length=11,
                    ),
                ),
                ("action", models.TextField()),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Team",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "alert_email",
                    models.EmailField(blank=True, max_length=254, verbose_name="e-mail address"),
                ),
                (
                    "alert_webhook",
                    models.URLField(
                        blank=True,
                        help_text="An incoming webhook of Slack, Mattermost or Discord.",
                        max_length=500,
                        verbose_name="chat webhook",
                    ),
                ),
                ("alert_error", models.CharField(blank=True, max_length=400)),
                ("name", models.CharField(max_length=40)),
                ("retired", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="TeamMembership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="case",
            name="alerted",
            field=models.PositiveSmallIntegerField(
                choices=[(0, "Not Yet"), (1, "As New"), (2, "As Overdue")], default=0
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="claimed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="comment",
            name="is_account",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="comment",
            name="sealed_key",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="community",
            name="moderators_ban_for_good",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="community",
            name="target_minutes",
            field=models.PositiveIntegerField(
                default=1440,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(527040),
                ],
                verbose_name="minutes to decide any other case",
            ),
        ),
        migrations.AddField(
            model_name="community",
            name="urgent_target_minutes",
            field=models.PositiveIntegerField(
                default=60,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(527040),
                ],
                verbose_name="minutes to decide an urgent case",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="handling_seconds",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="decision",
            name="on_time",
            field=models.BooleanField(null=True),
        ),
        migrations.AlterField(
            model_name="community",
            name="alert_error",
            field=models.CharField(blank=True, max_length=400),
        ),
        migrations.AlterField(
            model_name="member",
            name="role",
            field=models.CharField(
                choices=[
                    ("moderator", "Moderator"),
                    ("admin", "Admin"),
                    ("read-only", "Read-only"),
                ],
                default="moderator",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="origin",
            field=models.CharField(
                choices=[
                    ("api", "Api"),
                    ("file", "File"),
                    ("report", "Report"),
                    ("discord", "Discord"),
                    ("account", "Account"),
                    ("history", "History"),
                    ("upload", "Upload"),
                    ("unverified", "Unverified"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="state",
            field=models.CharField(
                choices=[
                    ("stored", "Stored"),
                    ("erased", "Erased"),
                    ("expired", "Expired"),
                    ("sealed", "Sealed"),
                ],
                default="stored",
                max_length=7,
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("by__isnull", False), ("lead", None)),
                fields=["community", "created_at"],
                name="recent_decisions",
            ),
        ),
        migrations.AddField(
            model_name="evidence",
            name="by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="evidence",
            name="comment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="evidence",
                to="moderation.comment",
            ),
        ),
        migrations.AddField(
            model_name="evidence",
            name="community",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="evidence",
                to="moderation.community",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="community",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="admin_log",
                to="moderation.community",
            ),
        ),
        migrations.AddField(
            model_name="team",
            name="community",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="teams",
                to="moderation.community",
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="team",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.team",
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="team",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.team",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("closed_at", None), ("team__isnull", False)),
                fields=["team", "queue_rank", "id"],
                name="cases_of_a_team",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("closed_at", None), ("urgent_since__isnull", False)),
                fields=["community", "alerted", "urgent_since"],
                name="urgent_cases",
            ),
        ),
        migrations.AddField(
            model_name="teammembership",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="team_memberships",
                to="moderation.member",
            ),
        ),
        migrations.AddField(
            model_name="teammembership",
            name="team",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to="moderation.team",
            ),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["community", "id"], name="admin_log"),
        ),
        migrations.AddConstraint(
            model_name="team",
            constraint=models.UniqueConstraint(
                condition=models.Q(("retired", False)),
                fields=("community", "name"),
                name="one_team",
            ),
        ),
        migrations.AddConstraint(
            model_name="teammembership",
            constraint=models.UniqueConstraint(fields=("team", "member"), name="one_in_a_team"),
        ),
    ]
