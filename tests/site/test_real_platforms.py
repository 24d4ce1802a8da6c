"""From a real platform to the desk and back, with every process running."""

import json

import pytest

from tests.helpers import RUDE, THREAT
from tests.running import wait_until


@pytest.fixture
def room(synapse):
    bot, tom = synapse.user("bot"), synapse.user("tom")
    return bot, tom, synapse.user("owner").room(bot, tom)


def test_abuse_reaches_the_desk_vanishes_on_remove_and_teaches(
    site, page, wordpress, synapse, room
):
    bot, tom, room = room
    wordpress.clear()
    site.environment["FLAGDESK_PRIVATE_HOSTS"] = f"{wordpress.host},{synapse.host}"
    site.run("add_community", "forum")
    link, token = site.run("add_member", "forum", "ada", "--role", "admin")
    forms = {
        "wordpress": {
            "address": wordpress.url,
            "username": "flagdesk",
            "secret": wordpress.password,
        },
        "matrix": {"address": synapse.url, "secret": bot.token, "rooms": room},
    }
    with site.serving():
        page.goto(link)
        page.wait_for_url("**/password/new/")
        for kind, form in forms.items():
            page.goto(f"{site.url}/c/forum/settings/connections/new/{kind}/")
            for name, value in form.items():
                page.locator(f"[name={name}]").fill(value)
            page.get_by_role("button", name="Connect").click()
            page.get_by_role("button", name="Go live").click()
            page.get_by_text("It is live now").wait_for()
            wait_until(lambda: page.reload() and "last read" in page.content())
        comment, message = wordpress.write(RUDE), tom.send(room, THREAT)

        wait_until(lambda: len(site.api(token)("cases?community=forum")["results"]) == 2)
        page.goto(f"{site.url}/c/forum/")
        for text in (THREAT, RUDE):
            page.locator("#case-text", has_text=text).wait_for()
            page.keyboard.press("d")
        wait_until(lambda: not (wordpress.is_public(comment) or tom.can_read(room, message)))

    labels = map(
        json.loads, site.run("export", "labels", "--community", "forum", "--format", "jsonl")
    )
    assert {(one["text"], one["label"]) for one in labels} == {(RUDE, True), (THREAT, True)}
