"""Nobody overwrites what they have not seen, and a form that is sent twice acts once."""

import re
from pathlib import Path

import pytest
from django.conf import settings as site

from annotate.models import LabellingJob
from moderation.authors.marks import mark_author
from moderation.models import ApiKey, Connection, Rule, Sanction
from moderation.models.credential import SignInLink
from moderation.models.sanction import AuthorNote
from moderation.policy.rules import add_rule, change_rule, retire_rule
from tests.helpers import RUDE, THREAT, automate, fresh
from tests.tab import Tab

DESK, SETTINGS = "/c/forum/", "/c/forum/settings/"


@pytest.fixture
def escalated_behind_her_back(forum, as_ana, as_ben):
    hers, neighbour = forum.post(THREAT), forum.post(RUDE)
    desk = Tab(as_ana, DESK)
    Tab(as_ana, f"{DESK}comments/{neighbour.pk}/")
    Tab(as_ben, DESK).press("Escalate", note="Call the police?")
    return desk, hers, neighbour


def test_keep_does_not_close_a_case_that_was_escalated_meanwhile(escalated_behind_her_back):
    desk, hers, _ = escalated_behind_her_back

    after = desk.press("Keep")

    assert all(part in after.text for part in ("ben escalated", "Call the police?"))
    assert fresh(hers).open_case


def test_skip_skips_the_case_on_its_own_page(escalated_behind_her_back):
    desk, _, neighbour = escalated_behind_her_back

    assert RUDE in desk.press("Skip").html.select_one("#case-text").text
    assert not neighbour.case.skips.exists()


@pytest.mark.parametrize(
    ("path", "button", "typed", "rows"),
    [
        ("authors/{author}/", "Apply", {"reason": "Be kind"}, Sanction),
        ("authors/{author}/", "Add", {"text": "A note"}, AuthorNote),
        ("labelling/new/", "Start", {"name": "A job", "kind": "sample"}, LabellingJob),
        ("settings/rules/", "Save rule", {"title": "Be kind"}, Rule),
        ("settings/connections/new/webhook/", "Connect", {"address": "https://a.test"}, Connection),
        ("settings/platform/", "Make a key", {"name": "Forum"}, ApiKey),
        ("settings/members/", "Add member", {"name": "kim"}, SignInLink),
    ],
)
def test_a_form_that_is_sent_twice_acts_once(forum, as_ada, path, button, typed, rows):
    page = Tab(as_ada, DESK + path.format(author=forum.post(author="tom").author_id))
    Tab(as_ada, f"{DESK}labelling/")  # Makes the two standing jobs.
    before = rows.objects.count()

    first, second = (page.press(button, **typed) for _ in range(2))

    assert rows.objects.count() == before + 1
    assert (second.url, "sent already" in second.text) == (first.url, True)


def test_the_same_again_from_a_fresh_page_acts_again(forum, as_ada):
    for _ in range(2):
        Tab(as_ada, f"{SETTINGS}platform/").press("Make a key", name="Forum")

    assert ApiKey.objects.count() == 2


def test_a_new_key_is_shown_once_on_a_page_that_can_be_reloaded(as_ada):
    shown = Tab(as_ada, f"{SETTINGS}platform/").press("Make a key", name="Forum")

    assert shown.response.request["REQUEST_METHOD"] == "GET"
    assert shown.html.select_one("#secret")["value"].startswith("fdk_")
    assert not Tab(as_ada, shown.url).html.select("#secret")


def test_a_double_click_on_erase_ends_on_the_privacy_page(forum, as_ada):
    forum.post(author="tom")
    asking = Tab(as_ada, f"{SETTINGS}privacy/").press("Erase", person="tom")

    assert [asking.press("Erase for good").url for _ in range(2)] == [f"{SETTINGS}privacy/"] * 2


def test_every_form_that_leaves_its_page_is_guarded():
    forms = (
        (path.name, form)
        for path in Path(site.BASE_DIR, "templates").rglob("*.html")
        for form in re.findall(r"(?s)<form.*?</form>", path.read_text())
    )

    # These change nothing that a repeat could change again.
    exempt = ("hx-post", "data-downloads", "account_login", "openid_connect_login", "Send a link")
    unguarded = [(name, form) for name, form in forms if "csrf_token" in form]

    assert [name for name, form in unguarded if not any(word in form for word in exempt)] == []


def test_an_old_button_does_not_cite_a_new_rule(forum, community, as_ana):
    old, comment = add_rule(community, "Be kind"), forum.post(RUDE)
    desk = Tab(as_ana, DESK)
    retire_rule(community, old.pk)
    add_rule(community, "No spam")

    assert "Rule 1 has changed" in desk.press("Be kind").text
    assert fresh(comment).status == "visible"


def test_a_form_left_open_keeps_a_colleagues_changes(forum, community, as_ada):
    page = Tab(as_ada, SETTINGS)
    forum.set(review_threshold=0.7)

    page.press("Save", removal_cap="10")

    assert (fresh(community).review_threshold, fresh(community).removal_cap) == (0.7, 10)


@pytest.mark.parametrize("path", [SETTINGS, f"{DESK}model/thresholds/"])
def test_a_value_that_a_colleague_changed_is_shown_before_it_is_replaced(
    forum, community, as_ada, path
):
    forum.post()
    page = Tab(as_ada, path)
    forum.set(review_threshold=0.7)

    warned = page.press("Save", review_threshold="0.6")
    assert ("changed to 0.7" in warned.text, fresh(community).review_threshold) == (True, 0.7)

    warned.press("Save", review_threshold="0.6")
    assert fresh(community).review_threshold == 0.6


def test_a_name_in_use_is_refused(community, as_ada):
    community.saved_queues.create(name="Spam", query="reason=spam")
    automate(community, "hold", "Floods", words=["cheap pills"])

    answers = [
        Tab(as_ada, f"{DESK}comments/?reason=hate").press("Save as a queue", name="Spam"),
        Tab(as_ada, f"{SETTINGS}reasons/").press("Save reason", slug="threat", title="Other"),
        Tab(as_ada, f"{SETTINGS}automations/new/?from=floods").press("Save"),
    ]

    assert all("already" in answer.text for answer in answers)
    assert community.saved_queues.get().query == "reason=spam"
    assert community.reasons.get(slug="threat").urgent
    assert community.automations.get().then == ["hold"]


def test_a_rule_that_a_colleague_reworded_is_not_overwritten(community, as_ada):
    rule = add_rule(community, "Be kind")
    page = Tab(as_ada, f"{SETTINGS}rules/{rule.pk}/")
    change_rule(rule, title="Be civil")

    after = page.press("Save rule", title="Be nice")

    assert all(part in after.text for part in ("was changed or deleted", "Be civil"))


def test_an_old_page_does_not_replace_a_colleagues_mark(forum, as_ana, ben):
    author = forum.post(author="tom").author
    page = Tab(as_ana, f"{DESK}authors/{author.pk}/")
    mark_author(ben, author, "watched")

    assert "changed" in page.press("Trust").text
    assert fresh(author).mark == "watched"


@pytest.mark.parametrize("path", ["/nowhere/", "/statement/?key=1", "/c/forum/report/"])
def test_an_error_page_has_a_way_back_in_the_visitors_language(client, community, path):
    page = client.get(path, headers={"Accept-Language": "es"})

    assert page.status_code == 404
    assert all(part in page.text for part in ('lang="es"', "No encontrado", '<a href="/"'))
