from django.db import migrations
from django.db.models import Count, Max


def fill_in(apps, schema_editor):
    # Teaching cases are the audit now. Its job stays as a sample, with its items and answers.
    for job in apps.get_model("annotate", "LabellingJob").objects.filter(kind="audit"):
        job.kind, job.closed = "sample", not job.items.filter(state="open").exists()
        job.save()
        job.community.serves_teaching_cases = job.share > 0
        job.community.save(update_fields=["serves_teaching_cases"])
    for cluster in apps.get_model("annotate", "Cluster").objects.exclude(verdict=None):
        cluster.verdict.name = cluster.name
        cluster.verdict.save()
    runs = apps.get_model("annotate", "TrainingRun").objects
    for run in runs.all():
        given = run.community.labels.filter(created_at__lte=run.created_at)
        counts = given.aggregate(labels=Count("pk"), last_label=Max("pk", default=0))
        runs.filter(pk=run.pk).update(**counts)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0002_learning"), ("moderation", "0008_learning")]

    operations = [migrations.RunPython(fill_in)]
