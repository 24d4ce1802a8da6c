from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0017_fill_in_platforms"),
    ]

    operations = [
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("burst", "Burst"),
                    ("pile_on", "Pile On"),
                    ("removal_cap", "Removal Cap"),
                    ("stepped_back", "Stepped Back"),
                    ("unearned", "Unearned"),
                    ("damaged", "Damaged"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="FilePart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("number", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("name", "number"), name="one_file_part")
                ],
            },
        ),
    ]
