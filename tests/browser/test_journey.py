from playwright.sync_api import expect

from moderation.accounts.sign_in_links import sign_in_link
from moderation.reports.signed_links import report_link
from tests.helpers import FINE, fresh


def test_report_removal_appeal_restore_and_receipt(visit, page, browser, forum, ben, platform):
    comment = forum.post(FINE, id="1", author="tom")
    with browser.new_context(
        java_script_enabled=False, viewport={"width": 360, "height": 700}
    ) as phone:
        reporter, author = phone.new_page(), phone.new_page()
        reporter.goto(report_link(forum.community, "1", "rita"))
        reporter.get_by_label("Spam").check()
        reporter.get_by_role("button", name="Send report").click()
        expect(reporter.get_by_role("heading", name="Thank you")).to_be_visible()

        visit()
        page.keyboard.press("d")
        expect(page.get_by_text("The work is done")).to_be_visible()
        reporter.reload()
        expect(reporter.get_by_role("heading", name="The comment was removed")).to_be_visible()

        author.goto(platform.get("/api/v1/comments/1").json()["statement_url"])
        author.get_by_role("link", name="Español").click()
        author.get_by_label("¿Por qué fue un error").fill("No es spam.")
        author.get_by_role("button", name="Enviar apelación").click()
        expect(author.get_by_text("Tu apelación está pendiente")).to_be_visible()

        page.goto(sign_in_link(ben.user))
        page.get_by_role("link", name="Not now").click()
        expect(page.get_by_text("No es spam.")).to_be_visible()
        page.keyboard.press("m")
        page.keyboard.type("Indeed, it is fine.")
        page.keyboard.press("Escape")
        page.keyboard.press("f")
        expect(page.get_by_text("The work is done")).to_be_visible()

        for tab, said in [(author, "Indeed, it is fine."), (reporter, "The comment stays")]:
            tab.reload()
            expect(tab.get_by_text(said)).to_be_visible()
    assert fresh(comment).status == "visible"
