from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("moderation", "0005_fill_in_the_record")]

    operations = [migrations.DeleteModel(name="SanctionAppeal")]
