from django.db import migrations, models


def mark_blank_revisions(apps, schema_editor):
    blank = apps.get_model("moderation", "Revision").objects.filter(text="")
    blank.filter(comment__erased=True).update(state="erased")
    blank.filter(comment__erased=False).update(state="expired")


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0002_search"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="case",
            name="queue",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="cases_by_wave",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="escalated_cases",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="claims",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="queue_of_severe",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="queue_of_obscene",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="queue_of_threat",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="queue_of_insult",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="queue_of_identity_hate",
        ),
        migrations.RenameField(
            model_name="case",
            old_name="due",
            new_name="queue_rank",
        ),
        migrations.RenameField(
            model_name="community",
            old_name="lesson_erased_at",
            new_name="training_text_erased_at",
        ),
        migrations.RenameField(
            model_name="connection",
            old_name="resting_until",
            new_name="backoff_until",
        ),
        migrations.RenameField(
            model_name="label",
            old_name="side",
            new_name="split",
        ),
        migrations.AddField(
            model_name="revision",
            name="state",
            field=models.CharField(
                choices=[("stored", "Stored"), ("erased", "Erased"), ("expired", "Expired")],
                default="stored",
                max_length=7,
            ),
        ),
        migrations.AlterField(
            model_name="connection",
            name="kind",
            field=models.CharField(max_length=10),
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
                    ("unverified", "Unverified"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("closed_at", None)),
                fields=["community", "queue_rank", "id"],
                name="queue",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("closed_at", None)),
                fields=["wave", "queue_rank"],
                name="cases_by_wave",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("closed_at", None), ("escalated", True)),
                fields=["community", "queue_rank", "id"],
                name="escalated_cases",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("closed_at", None), ("claimed_by__isnull", False)),
                fields=["claimed_by", "community", "queue_rank", "id"],
                name="claims",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(
                    ("closed_at", None),
                    models.Func(
                        "categories",
                        output_field=models.BooleanField(),
                        template="replace(%(expressions)s, 'severe', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_severe",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(
                    ("closed_at", None),
                    models.Func(
                        "categories",
                        output_field=models.BooleanField(),
                        template="replace(%(expressions)s, 'obscene', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_obscene",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(
                    ("closed_at", None),
                    models.Func(
                        "categories",
                        output_field=models.BooleanField(),
                        template="replace(%(expressions)s, 'threat', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_threat",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(
                    ("closed_at", None),
                    models.Func(
                        "categories",
                        output_field=models.BooleanField(),
                        template="replace(%(expressions)s, 'insult', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_insult",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(
                    ("closed_at", None),
                    models.Func(
                        "categories",
                        output_field=models.BooleanField(),
                        template="replace(%(expressions)s, 'identity_hate', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_identity_hate",
            ),
        ),
        migrations.RunPython(mark_blank_revisions),
    ]
