import csv
import json
from io import StringIO

import pytest
from django.core.management import call_command

from moderation.models import LogEntry
from moderation.scoring.versions import make_live
from tests.helpers import RUDE, fresh
from tests.tab import Tab

SETTINGS = "/c/forum/settings/"


def exported(*options):
    call_command(
        "export", "admin-log", "--community", "forum", *options, stdout=(out := StringIO())
    )
    return out.getvalue()


def test_a_change_is_logged_with_who_before_and_after(as_ada):
    Tab(as_ada, SETTINGS).press("Save", review_threshold="0.7")
    entry = json.loads(exported("--format", "jsonl").splitlines()[-2])
    assert (entry["by"], entry["area"]) == ("ada", "policy")
    assert (entry["before"], entry["after"]) == (
        {"review_threshold": 0.5},
        {"review_threshold": 0.7},
    )
    assert "review threshold 0.5 → 0.7" in Tab(as_ada, f"{SETTINGS}admin-log/?area=policy").text


def test_saving_nothing_logs_nothing(community, as_ada):
    before = community.admin_log.count()
    Tab(as_ada, SETTINGS).press("Save")
    assert community.admin_log.count() == before


def test_every_kind_of_change_is_logged_with_no_secret_text_or_id(
    forum, community, ada, as_ada, platform
):
    forum.post(RUDE, author="tom-the-author")
    before = community.admin_log.count()
    secrets = ["T0KEN", RUDE, "tom-the-author"]
    for page, button, typed in [
        ("alerts/", "Save", {"alert_webhook": "https://chat.test/hooks/T0KEN"}),
        ("rules/", "Save", {"title": "No insults", "breaks": RUDE}),
        ("reasons/", "Save", {"title": "Doxxing", "slug": "doxxing"}),
        ("automations/new/", "Save", {"name": "Spam", "words": "nitro"}),
        ("spot-checks/", "Save", {"second_opinion": "9"}),
        ("teams/", "Save", {"name": "Safety", "alert_webhook": "https://chat.test/T0KEN"}),
        ("members/", "Add member", {"name": "cy"}),
        ("platform/", "Make a key", {"name": "Forum"}),
        ("platform/", "Rotate", {}),
        ("connections/new/webhook/", "Connect", {"address": "https://a.test/?key=T0KEN"}),
    ]:
        after = Tab(as_ada, SETTINGS + page).press(button, **typed)
        secrets += [one["value"] for one in after.html.select("input.secret")]
        assert community.admin_log.count() > before, page
        assert community.admin_log.latest("pk").by == ada.user
        before = community.admin_log.count()
    make_live(
        fresh(community), community.versions.create(number=1, manifest={"files": {}}), by=ada.user
    )
    as_ada.get("/c/forum/export/history.csv")
    platform.get("/api/v1/authors/tom-the-author")
    platform.delete("/api/v1/authors/tom-the-author")

    text = exported()
    rows = list(csv.DictReader(text.lstrip("\ufeff").splitlines()))
    assert {row["area"] for row in rows} == set(LogEntry.Area.values) - {"evidence"}
    assert [row["by"] for row in rows[-3:]] == ["API key “test”", "API key “test”", "A command"]
    assert len(secrets) > 5
    assert [secret for secret in secrets if secret in text] == []


def test_no_entry_is_rewritten(community):
    for rewrite in (community.admin_log.all().delete, community.admin_log.first().save):
        with pytest.raises(TypeError):
            rewrite()
