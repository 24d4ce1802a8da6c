import re

from playwright.sync_api import expect

from moderation.cases.claims import release
from moderation.models import Decision
from moderation.policy.rules import add_rule
from tests.helpers import FINE, RUDE, THREAT, fresh, later, remove
from tests.running import wait_until


def press(page, key, then):
    page.keyboard.press(key)
    expect(page.locator("#desk")).to_contain_text(then)
    expect(page.locator("#desk :is([autofocus], .list-row):focus")).to_have_count(1)


def test_every_action_has_a_key_and_focus_is_never_lost(visit, page, forum, community):
    add_rule(community, "No threats")
    threat, rude = forum.post_many([THREAT, RUDE])
    fine = forum.reported(FINE)
    visit()

    press(page, "d", then=RUDE)
    expect(page.locator("#announcer")).to_have_text("Removed the comment.")
    press(page, "u", then=THREAT)
    press(page, "1", then="under rule 1")
    press(page, "j", then=FINE)
    press(page, "f", then="You skipped 1")
    press(page, "k", then=RUDE)
    page.keyboard.press("e")
    page.keyboard.type("def not sure")
    press(page, "Enter", then="Escalated to the admins")

    assert fresh(threat).decision.rule.title == "No threats"
    assert fresh(fine).decision.verdict == "keep"
    assert (fresh(rude).decision, rude.notes.get().text) == (None, "def not sure")


def test_help_opens_and_gives_the_focus_back(visit, page, forum):
    forum.post(RUDE)
    visit()

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Undo")
    page.keyboard.press("d")
    press(page, "Escape", then=RUDE)

    assert not Decision.objects.exists()


def test_a_key_that_is_held_down_decides_one_case(visit, page, forum):
    forum.post_many([THREAT, RUDE])
    visit()

    page.keyboard.down("d")
    expect(page.locator("#case-text")).to_have_text(RUDE)
    page.keyboard.down("d")
    press(page, "j", then="You skipped 1")

    assert Decision.objects.count() == 1


def test_keep_on_text_that_was_edited_meanwhile_shows_the_difference(visit, page, forum):
    comment = forum.reported("What a lovely ride")
    visit()
    forum.edit(comment, "What a stupid ride")

    with page.expect_response(lambda response: response.status == 409):
        press(page, "f", then="The author edited this comment")

    expect(page.locator("del")).to_have_text("lovely")
    expect(page.locator("ins")).to_have_text("stupid")
    assert not Decision.objects.exists()


def test_a_colleague_who_got_there_first_is_named_in_place_of_the_buttons(
    visit, page, forum, ada, ben
):
    comment = forum.post(RUDE)
    visit()
    release(ada)
    remove(ben, comment)

    press(page, "f", then="ben removed this")

    expect(page.locator(".verdicts")).to_have_count(0)


def test_a_highlight_after_emoji_is_on_the_word(visit, page, forum):
    forum.post("👨‍👩‍👧🚲🚲 Well said, you idiot!")
    visit()

    expect(page.locator("mark")).to_have_text("idiot")


def test_the_page_renews_its_claim_until_the_moderator_walks_away(visit, page, forum):
    comment = forum.post(RUDE)
    page.clock.install()
    visit()
    first = fresh(comment).case.claimed_until

    with later(minutes=1):
        page.clock.run_for("01:00")
        wait_until(lambda: fresh(comment).case.claimed_until > first, seconds=10)

    page.clock.fast_forward("06:00")
    page.evaluate("() => { window.fetch = () => (window.renewed = true) }")
    page.clock.run_for("02:00")
    assert not page.evaluate("window.renewed")


def test_a_wave_says_what_the_decision_covers(visit, page, forum):
    forum.post_many([RUDE] * 3)
    visit()
    expect(page.locator(".remove")).to_contain_text("Remove 3")

    page.get_by_role("checkbox", name="the same words").uncheck()

    expect(page.locator(".remove")).not_to_contain_text("3")
    press(page, "d", then="Removed the comment")


def test_veiled_text_shows_on_a_key(visit, page, forum, ada):
    ada.veils_worst = True
    ada.save()
    forum.post(THREAT)
    visit()
    expect(page.locator("#case-text .said")).to_be_hidden()

    page.keyboard.press("v")

    expect(page.locator("#case-text .said")).to_be_visible()


def test_the_list_is_worked_by_keys(visit, page, forum):
    forum.post_many([THREAT, RUDE])
    forum.reported(FINE)
    visit("comments/")
    expect(page.locator(".list-row").first).to_be_focused()

    for key in "xjx":
        page.keyboard.press(key)
    press(page, "d", then="Removed 2 comments")
    press(page, "u", then=THREAT)
    page.keyboard.type("/ridge\n")

    expect(page.locator(".list-row")).to_have_text([re.compile(FINE)])


def test_an_arrival_waits_behind_a_button(visit, page, forum):
    visit()
    forum.post(RUDE)

    expect(page.locator("#arrivals")).to_contain_text("1 new case")
    press(page, "n", then=RUDE)
