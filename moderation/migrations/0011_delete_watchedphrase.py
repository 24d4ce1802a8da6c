from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("moderation", "0010_fill_in_automations")]

    operations = [
        migrations.DeleteModel(
            name="WatchedPhrase",
        ),
        migrations.AddConstraint(
            model_name="rule",
            constraint=models.UniqueConstraint(
                condition=models.Q(("retired", False)),
                fields=("community", "key"),
                name="one_rule_a_key",
            ),
        ),
    ]
