"""Double clicks, stray keys and small screens."""

import pytest
from playwright.sync_api import expect

from moderation.models import Decision
from moderation.reports.signed_links import report_link
from tests.helpers import RUDE, THREAT, chatter, fresh, remove, score_all

PHONE = {"width": 375, "height": 600}


def double_click(page, locator):
    box = locator.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(300)


def test_a_double_click_on_remove_does_not_remove_the_next_case(visit, page, forum):
    forum.post_many([THREAT, RUDE])
    visit()

    double_click(page, page.locator(".verdicts .remove"))

    expect(page.locator("#case-text")).to_have_text(RUDE)
    assert Decision.objects.count() == 1


def test_a_double_click_on_reverse_does_not_reverse_the_reversal(visit, page, forum, ben):
    remove(ben, forum.post(RUDE))
    visit("history/")

    double_click(page, page.get_by_role("button", name="Reverse"))

    expect(page.locator(".list-row")).to_have_count(2)
    assert Decision.objects.count() == 2


@pytest.mark.parametrize("path", ["", "comments/"])
def test_enter_on_a_checkbox_decides_nothing(visit, page, forum, path):
    forum.post_many([RUDE] * 3)
    visit(path)
    box = page.locator("[name=wave], .list-row input").first
    box.check()

    box.press("Enter")
    page.wait_for_timeout(300)

    assert not Decision.objects.exists()


def test_in_the_list_the_focus_moves_on_to_the_next_row(visit, page, forum):
    forum.post_many(chatter(4, RUDE))
    visit("comments/")
    fourth = page.locator(".list-row .said").nth(3).inner_text()

    page.keyboard.type("jjd")

    expect(page.locator(".list-row")).to_have_count(3)
    expect(page.locator(".list-row:focus")).to_contain_text(fourth)


def test_saving_thresholds_leaves_an_untouched_one_exact(visit, page, forum, community):
    forum.set(remove_threshold=0.995)
    forum.post()
    visit("model/thresholds/")

    page.locator("#review").press("ArrowRight")
    page.get_by_role("button", name="Save thresholds").click()

    expect(page.get_by_text("Saved.")).to_be_visible()
    assert (fresh(community).review_threshold, fresh(community).remove_threshold) == (0.51, 0.995)


def test_a_masked_word_shows_when_it_is_touched(visit, page, forum, ada):
    ada.masks_slurs = True
    ada.save()
    forum.reported("You r3tard.")
    visit()
    expect(page.locator(".slur > span")).to_be_hidden()

    page.locator(".slur").click()

    expect(page.locator(".slur > span")).to_be_visible()


def test_a_banner_goes_without_a_reload(visit, page):
    visit()
    expect(page.get_by_text("No scoring worker")).to_be_visible()

    score_all()

    expect(page.get_by_text("No scoring worker")).to_be_hidden(timeout=10_000)


def test_on_a_phone_undo_and_errors_are_in_view(visit, page, forum):
    page.set_viewport_size(PHONE)
    forum.post(THREAT)
    forum.reported(" ".join(chatter(60)))
    visit()
    page.locator(".verdicts .remove").click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()

    page.mouse.wheel(0, 1500)
    expect(page.get_by_role("button", name="Undo")).to_be_in_viewport()

    page.context.set_offline(True)
    page.locator(".verdicts .keep").click()
    expect(page.locator("#offline")).to_be_in_viewport()


def test_a_long_comment_leaves_the_report_form_in_view(visit, page, forum, community):
    page.set_viewport_size(PHONE)
    forum.post(" ".join(chatter(500)), id="1")

    page.goto(report_link(community, "1"))

    expect(page.get_by_text("What is wrong with it?")).to_be_in_viewport()
