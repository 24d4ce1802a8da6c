from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0006_delete_sanctionappeal"),
    ]

    operations = [
        migrations.AddField(
            model_name="community",
            name="support_message",
            field=models.TextField(
                default="One of our moderators read your comment and wanted to check on you. You are not in trouble. If you are thinking of hurting yourself, please talk to someone now: findahelpline.com lists free, confidential lines in your country. If you are in danger, call your emergency number.",
                help_text="Name helplines that your members can reach, in their language.",
                max_length=1500,
                verbose_name="message of support",
            ),
        ),
        migrations.AlterField(
            model_name="case",
            name="cause",
            field=models.CharField(
                choices=[
                    ("model", "Flagged by the model"),
                    ("self_harm", "May need support"),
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
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("scored", "Scored"),
                    ("edited", "Edited"),
                    ("decided", "Decided"),
                    ("supported", "Supported"),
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
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(
                    ("closed_at", None),
                    models.Func(
                        "categories",
                        output_field=models.BooleanField(),
                        template="replace(%(expressions)s, 'spam', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_spam",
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
                        template="replace(%(expressions)s, 'sexual', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_sexual",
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
                        template="replace(%(expressions)s, 'personal_data', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_personal_data",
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
                        template="replace(%(expressions)s, 'self_harm', '') <> %(expressions)s",
                    ),
                ),
                fields=["community", "queue_rank", "id"],
                name="queue_of_self_harm",
            ),
        ),
    ]
