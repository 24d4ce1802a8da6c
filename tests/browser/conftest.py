import pytest

from moderation.accounts.sign_in_links import sign_in_link


@pytest.fixture
def visit(live_server, settings, page, ada):
    """Return a function that opens one of the forum's pages, signed in as its admin."""
    settings.SITE_URL = live_server.url
    ada.user.set_password("so that no banner asks for one")
    ada.user.save()
    page.goto(sign_in_link(ada.user))
    page.get_by_role("link", name="Not now").click()
    page.wait_for_url("**/c/forum/")

    def visit(path=""):
        page.goto(live_server.url + (path if path.startswith("/") else f"/c/forum/{path}"))

    yield visit
    # Or a poll may meet the database while it is being emptied.
    page.goto("about:blank")
