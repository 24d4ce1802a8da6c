from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from moderation.intake.incoming import Details
from moderation.models import Sanction
from tests.helpers import FINE, SPOILER, chatter, remove

LINK = "The map is at https://maps.example.org/ridge"


def test_an_admin_sets_up_three_wishes_and_a_rule_and_comments_follow_them(visit, page, forum, ana):
    forum.post_many([SPOILER, FINE], channel="kids")
    for ready_made in "Links from new accounts", "Three strikes":
        visit("settings/automations/")
        page.get_by_role("link", name=ready_made, exact=True).click()
        page.get_by_role("button", name="Save").press("Enter")
        expect(page.get_by_text("Saved.")).to_be_visible()

    page.get_by_role("link", name="Write your own").click()
    page.get_by_label("Name").fill("Kids")
    for condition, label, value in [
        ("channel", "is in the channel", "kids"),
        ("words", "has the words", "butler"),
    ]:
        page.get_by_label("Add a condition").select_option(condition)
        page.get_by_role("textbox", name=label).fill(value)
    expect(page.locator("#tried")).to_contain_text("It matches 1 of your newest 2")
    page.get_by_role("button", name="Drop the condition: has the words").click()
    expect(page.locator("#tried")).to_contain_text("It matches 2 of your newest 2")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.get_by_text("is in the channel “kids”, send it to a moderator.")).to_be_visible()

    visit("settings/rules/")
    page.get_by_label("Title").fill("No spoilers")
    page.get_by_label("Comments that break it").fill("The butler did it, in the last chapter.")
    page.get_by_role("button", name="Save rule").click()
    expect(page.locator(".tick").first).to_contain_text(SPOILER, timeout=60_000)
    page.get_by_label("Open a case for each").check()
    page.get_by_role("button", name="Save", exact=True).press("Enter")
    expect(page.get_by_text("It opens cases from now on.")).to_be_visible()

    new = Details({"created": (timezone.now() - timedelta(hours=1)).isoformat()})
    assert forum.post(LINK, author="eve", details=new).status == "held"
    assert forum.post(FINE, channel="kids").case.cause == "automation"
    assert forum.post(SPOILER).case.cause == "rule"
    for comment in forum.post_many(chatter(3), author="tom"):
        remove(ana, comment)
    assert Sanction.objects.get().kind == "mute"
