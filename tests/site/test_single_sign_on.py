"""Against a real provider, on another origin, in a browser that enforces `form-action`."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.running import free_port
from tests.servers import INSTALLED, installed, listens, running

PROVIDER = Path(__file__).parents[1] / "servers" / "provider.mjs"


@pytest.fixture
def sso(site, page):
    installed(INSTALLED / "node_modules" / "oidc-provider")
    port = free_port()
    site.environment |= {
        "FLAGDESK_OIDC_ISSUER": f"http://localhost:{port}",
        "FLAGDESK_OIDC_CLIENT_ID": "flagdesk",
        "FLAGDESK_OIDC_CLIENT_SECRET": "secret",
        "FLAGDESK_OIDC_NAME": "Acme",
    }
    # The provider's pages ask for a font on the web.
    page.route(re.compile("^https://"), lambda route: route.abort())
    site.run("add_community", "forum")
    command = ["node", PROVIDER, port, f"{site.url}/sign-in/sso/callback/"]
    with (
        running(command, lambda: listens(port), cwd=INSTALLED) as provider,
        site.serving("--only", "web", healthy=False),
    ):
        yield provider


def at_the_provider(page, name):
    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill("any")
    page.get_by_role("button", name="Sign-in").click()
    page.get_by_role("button", name="Continue").click()


def sign_in(page, site, name):
    page.context.clear_cookies()
    page.goto(f"{site.url}/c/forum/history/")
    page.get_by_role("button", name="Sign in with Acme").click()
    page.wait_for_url("**/interaction/*")
    at_the_provider(page, name)


def test_an_identity_signs_in_only_to_the_account_that_connected_it(site, sso, page):
    refusal = page.get_by_text("No account here is connected")
    page.goto(site.run("add_member", "forum", "ana")[0])
    page.get_by_role("button", name="Or connect Acme").click()
    at_the_provider(page, "employee-1")
    expect(page.get_by_role("cell", name="Connected", exact=True)).to_be_visible()

    sign_in(page, site, "employee-1")
    expect(page.get_by_role("heading", name="History")).to_be_visible()

    # It has her name and her address, and another `sub`.
    sign_in(page, site, "employee-2")
    expect(refusal).to_be_visible()

    remove = "from moderation.accounts.members import *; remove_member(Member.objects.get())"
    site.run("shell", "--command", remove)
    site.run("add_member", "forum", "ana")
    sign_in(page, site, "employee-1")
    expect(refusal).to_be_visible()

    sso.terminate()
    sso.wait()
    page.get_by_role("button", name="Sign in with Acme").click()
    expect(page.get_by_text("Signing in with Acme failed")).to_be_visible()
