from itertools import count

from django.db import migrations
from django.utils.text import slugify

LISTS = {False: ("Watch list", "review"), True: ("Watch list, held", "hold")}


def give_rules_keys(apps, schema_editor):
    """Make each key from the title. A retired rule shares that of a standing one with its title."""
    taken = set()
    for rule in apps.get_model("moderation", "Rule").objects.order_by("pk"):
        stem = slugify(rule.title).removeprefix("no-")[:35].strip("-_") or f"rule-{rule.number}"
        keys = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        rule.key = next(
            key for key in keys if rule.retired or (rule.community_id, key) not in taken
        )
        rule.save()
        if not rule.retired:
            taken.add((rule.community_id, rule.key))


def make_automations(apps, schema_editor):
    for community in apps.get_model("moderation", "Community").objects.all():
        for holds, (name, action) in LISTS.items():
            phrases = community.watch_list.filter(holds=holds).order_by("pk")
            if words := list(phrases.values_list("phrase", flat=True)):
                community.automations.create(
                    name=name, when={"words": words}, then=[action], created_at=community.created_at
                )
    cases = apps.get_model("moderation", "Case").objects
    cases.filter(cause="watch_list").update(cause="automation")


class Migration(migrations.Migration):
    dependencies = [("moderation", "0009_automations")]

    operations = [migrations.RunPython(give_rules_keys), migrations.RunPython(make_automations)]
