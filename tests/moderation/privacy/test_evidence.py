import hashlib
import io
import json
import zipfile

import pytest
from django.apps import apps

from moderation.cases.claims import claim_next
from moderation.models import Evidence
from moderation.privacy.evidence.release import release_due_evidence
from moderation.privacy.retention import apply_retention
from moderation.review.undo import undo
from moderation.teams.teams import add_team
from tests.helpers import MARKUP, automate, fresh, keep, later, remove, taught, with_token
from tests.tab import Tab

SCHOOL = "Stay away from Northfield school on Friday if you know what is good for you"
NOTE = "He showed me the gun"
DESK, EVIDENCE = "/c/forum/", "/c/forum/settings/evidence/"


@pytest.fixture
def threat(forum):
    forum.post("What is happening on Friday?", "question", author="sam", thread="t")
    forum.post("I bought the gear today", author="tom")
    comment = forum.post(SCHOOL, "threat", author="tom", thread="t", parent="question")
    forum.report(comment, reason="threat", note=NOTE)
    return fresh(comment)


@pytest.fixture
def erased(threat, platform):
    return platform.delete("/api/v1/authors/tom").json()


def tables_with(text):
    return {
        model.__name__
        for model in apps.get_models()
        if text.casefold() in str(list(model._base_manager.values_list())).casefold()
    }


def mark(as_ada, comment):
    page = Tab(as_ada, f"{EVIDENCE}comments/{comment.pk}/")
    return page.press("Preserve", reason="Police reference 7")


def test_an_erasure_preserves_an_urgent_case_and_says_so(erased, threat, platform):
    (kept,) = erased["preserved"]
    assert (kept["comment"], "urgent" in kept["reason"]) == ("threat", True)
    assert fresh(threat).open_case.urgent_since
    assert platform.delete("/api/v1/authors/tom").json() == erased
    assert platform.delete("/api/v1/authors/sam").json() == erased
    for text in ("Northfield", NOTE, "bought the gear"):
        assert tables_with(text) == {"Evidence"}


def test_an_erasure_with_nothing_urgent_keeps_nothing(forum, platform):
    forum.reported(SCHOOL, author="tom")
    assert platform.delete("/api/v1/authors/tom").json() == {"preserved": []}
    assert tables_with("Northfield") == set()


def test_only_admins_read_it_and_they_can_still_decide(erased, threat, ana, as_ana, ada, as_ada):
    assert claim_next(ana) is None
    assert "Northfield" not in Tab(as_ana, f"{DESK}comments/{threat.pk}/").response.text
    case = with_token(ada).post("/api/v1/queue/next", {"community": "forum"}).json()
    assert case["comment"]["text"] == SCHOOL
    desk = Tab(as_ada, DESK)
    assert all(text in desk.text for text in (SCHOOL, NOTE, "What is happening"))
    desk.press("Remove")
    assert (fresh(threat).open_case, taught(threat.community)) == (None, {})
    undo(ada, fresh(threat).decision.batch)
    assert fresh(threat).open_case.escalated


def test_its_team_reads_it_only_while_it_has_the_case(forum, community, platform, ana, as_ana):
    add_team(community, "Safety", [ana.pk])
    automate(community, "route:Safety", reported_for=["threat"])
    forum.report(comment := forum.post(SCHOOL, author="tom"), reason="threat")
    platform.delete("/api/v1/authors/tom")
    assert SCHOOL in Tab(as_ana, DESK).text
    remove(ana, comment)
    assert SCHOOL not in Tab(as_ana, f"{DESK}comments/{comment.pk}/").text


def test_erasing_the_reporter_keeps_what_they_told(threat, platform, as_ana):
    assert len(platform.delete("/api/v1/authors/rita").json()["preserved"]) == 1
    assert tables_with(NOTE) == {"Evidence"}
    assert SCHOOL in Tab(as_ana, DESK).text


def test_releasing_it_erases_it(erased, threat, as_ada):
    Tab(as_ada, f"{EVIDENCE}{Evidence.objects.get().pk}/release/").press("Release")
    assert tables_with("Northfield") == set()
    assert (fresh(threat).open_case, fresh(threat).sealed_key) == (None, None)


def test_it_ends_by_itself_but_not_while_its_case_waits(erased, threat, ada):
    with later(days=91):
        release_due_evidence()
        assert Evidence.objects.exists()
        remove(ada, threat)
        release_due_evidence()
    assert tables_with("Northfield") == set()


def test_a_false_alarm_ends_a_day_after_its_keep(erased, threat, ada):
    keep(ada, threat)
    left = []
    for hours in (1, 25):
        with later(hours=hours):
            release_due_evidence()
        left.append(Evidence.objects.count())
    assert left == [1, 0]


def test_a_marked_comment_is_sealed_and_no_repeat_brings_it_back(forum, ana, as_ada, platform):
    remove(ana, comment := forum.post(SCHOOL, author="tom"))
    assert "preserved and sealed" in mark(as_ada, comment).text
    forum.edit(comment, SCHOOL)
    assert (tables_with("Northfield"), taught(forum.community)) == ({"Evidence"}, {})
    assert fresh(comment).status == "removed"
    assert "Police reference 7" in Tab(as_ada, EVIDENCE).text
    assert forum.edit(comment, "Something else").revision.text == "Something else"
    assert platform.delete("/api/v1/authors/tom").json()["preserved"][0]["reason"].endswith("7")
    assert tables_with("Something else") == {"Reason"}


def test_a_comment_that_was_edited_meanwhile_is_not_marked_unseen(forum, as_ada):
    page = Tab(as_ada, f"{EVIDENCE}comments/{(comment := forum.post(SCHOOL)).pk}/")
    forum.edit(comment, "Sorry")
    assert "has changed" in page.press("Preserve", reason="Police").text
    assert not Evidence.objects.exists()


def test_retention_spares_an_urgent_case_and_evidence(forum, threat, as_ada):
    mark(as_ada, forum.post("Marked by an admin"))
    forum.set(retention_days=1)
    with later(days=400):
        apply_retention()
    assert fresh(threat).revision.text == SCHOOL
    assert Evidence.objects.exists()


def test_the_download_has_the_context_and_its_hash_is_logged(forum, threat, as_ada):
    forum.post(MARKUP, author="sam", thread="t")
    content = as_ada.post(f"{EVIDENCE}comments/{threat.pk}/download/").content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        file, page = json.loads(archive.read("case.json")), archive.read("case.html").decode()
    assert (file["author"], file["reports"][0]["note"]) == ("tom", NOTE)
    assert [one["text"] for one in file["around_it"]] == ["What is happening on Friday?", MARKUP]
    assert (SCHOOL in page, "<script>" in page) == (True, False)
    assert hashlib.sha256(content).hexdigest() in forum.community.admin_log.latest("pk").action
