import re

import psutil
from playwright.sync_api import expect

TO_REMOVE = re.compile(r"^You have won|neck|and die|home address|peasant|Okafor|Lindqvist")


def decide_one(page):
    seen = page.locator("[name=seen]").input_value()
    page.keyboard.press("d" if TO_REMOVE.search(page.locator("#case-text").inner_text()) else "f")
    expect(page.locator(f"[name=seen][value='{seen}']")).to_have_count(0)


def test_the_demo_shows_it_all_in_thirty_key_presses_and_ctrl_c_stops_every_child(site, page):
    with site.serving("--demo"):
        page.goto(next(line for line in site.server.stdout if line.startswith("http")))
        expect(page.get_by_text("model-written")).to_be_visible()
        expect(page.locator(".ticked.done")).to_have_count(0)

        for _ in range(30):
            if page.locator("[name=seen]").count():
                decide_one(page)

        expect(page.locator(".ticked.done")).to_have_count(6, timeout=180_000)
        children = site.processes()

    assert len(children) >= 3
    assert psutil.wait_procs(children, timeout=5)[1] == []
    assert (site.folder / "secret_key").stat().st_mode & 0o077 == 0
