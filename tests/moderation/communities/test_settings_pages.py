import re

from rest_framework.test import APIClient

from tests.helpers import RUDE, fresh, remove

SETTINGS = "/c/forum/settings/"
POLICY = {"name": "The forum", "review_threshold": 0.6, "removal_cap": 50}


def test_thresholds_out_of_order_are_refused(as_ada, community):
    page = as_ada.post(SETTINGS, POLICY | {"remove_threshold": 0.3})

    assert "Must be at least 0.6" in page.text
    assert fresh(community).remove_threshold is None


def test_a_key_is_shown_once_and_can_be_revoked(as_ada, community):
    key = re.search(
        r"fdk_\w+", as_ada.post(f"{SETTINGS}platform/", {"name": "Site"}, follow=True).text
    )[0]
    platform = APIClient(headers={"Authorization": f"Bearer {key}"})
    assert platform.get("/api/v1/events").status_code == 200
    assert key not in as_ada.get(f"{SETTINGS}platform/").text

    as_ada.post(f"{SETTINGS}platform/{community.keys.get().pk}/revoke/")

    assert platform.get("/api/v1/events").status_code == 401


def test_history_cites_a_rule_as_it_was_after_it_is_reworded_and_deleted(as_ada, forum, ada):
    rules = forum.community.rules.filter(retired=False)
    as_ada.post(f"{SETTINGS}rules/", {"title": "Be kind"})
    remove(ada, forum.post(RUDE), rule=rules.get())

    as_ada.post(f"{SETTINGS}rules/{rules.get().pk}/", {"title": "No spam"})
    assert (rules.get().number, rules.get().title) == (1, "No spam")
    as_ada.post(f"{SETTINGS}rules/{rules.get().pk}/delete/")

    assert not rules.exists()
    assert "Be kind" in as_ada.get("/c/forum/history/").text


def test_a_deleted_reason_stays_on_its_reports_and_takes_no_new_ones(as_ada, forum, platform):
    comment = forum.reported()

    as_ada.post(f"{SETTINGS}reasons/{comment.reports.get().reason_id}/delete/")

    assert "Abuse or harassment" in as_ada.get("/c/forum/").text
    report = {"comment": comment.external_id, "reporter": "r", "reason": "abuse"}
    assert platform.post("/api/v1/reports", report).status_code == 400
