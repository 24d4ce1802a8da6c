import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0003_plain_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("location", models.TextField(blank=True)),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
            ],
        ),
        # Frees the name `appeal` on a sanction.
        migrations.AlterField(
            model_name="sanctionappeal",
            name="sanction",
            field=models.OneToOneField("moderation.sanction", models.PROTECT, related_name="+"),
        ),
        migrations.RemoveConstraint(
            model_name="report",
            name="one_report",
        ),
        migrations.RemoveIndex(
            model_name="decision",
            name="history",
        ),
        migrations.AddField(
            model_name="appeal",
            name="answered_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="appeal",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[
                    ("upheld", "Upheld"),
                    ("turned_down", "Turned down"),
                    ("lapsed", "Lapsed"),
                ],
                max_length=11,
            ),
        ),
        migrations.AddField(
            model_name="appeal",
            name="sanction",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="appeal",
                to="moderation.sanction",
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="revision",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="sanction",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="case",
                to="moderation.sanction",
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="is_live",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="decision",
            name="is_live",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="decision",
            name="lead",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="moderation.comment",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="removed_for",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="moderation.revision",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="settled_by",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="moderation.decision",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="visit",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="report",
            name="withdrawn_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="sanction",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="appeal",
            name="against",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="moderation.decision",
            ),
        ),
        migrations.AlterField(
            model_name="appeal",
            name="comment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="appeals",
                to="moderation.comment",
            ),
        ),
        migrations.AlterField(
            model_name="appeal",
            name="report",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="appeals",
                to="moderation.report",
            ),
        ),
        migrations.AlterField(
            model_name="case",
            name="cause",
            field=models.CharField(
                choices=[
                    ("model", "Flagged by the model"),
                    ("lines", "Flagged as one message split over lines"),
                    ("report", "Reported"),
                    ("watch_list", "On the watch list"),
                    ("watched", "By a watched author"),
                    ("edit", "Edited while hidden"),
                    ("appeal", "Appeal"),
                    ("spot_check", "Found by a spot check"),
                    ("unscored", "Could not be scored"),
                    ("language", "In another language"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="case",
            name="comment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="cases",
                to="moderation.comment",
            ),
        ),
        migrations.AlterField(
            model_name="community",
            name="retention_days",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Older texts are deleted, with their labels. One that waits for a moderator or can be appealed is kept for up to six months more. Leave empty to keep all.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
                verbose_name="days to keep a comment",
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("scored", "Scored"),
                    ("edited", "Edited"),
                    ("decided", "Decided"),
                    ("undone", "Undone"),
                    ("escalated", "Escalated"),
                    ("reported", "Reported"),
                    ("appealed", "Appealed"),
                    ("deleted", "Deleted"),
                    ("erased", "Erased"),
                    ("sanctioned", "Sanctioned"),
                    ("lifted", "Lifted"),
                    ("marked", "Marked"),
                    ("policy_changed", "Policy Changed"),
                    ("model_changed", "Model Changed"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reports",
                to="moderation.revision",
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
                    ("history", "History"),
                    ("upload", "Upload"),
                    ("unverified", "Unverified"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("lead", None)), fields=["community", "id"], name="history"
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("revision", "reporter", "visit"),
                name="one_report",
            ),
        ),
    ]
