from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("moderation", "0014_two_factor")]

    operations = [migrations.RemoveField(model_name="community", name="overdue_hours")]
