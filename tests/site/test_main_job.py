import json

from playwright.sync_api import expect

from tests.helpers import SPOILER, spoiler_labels
from tests.running import wait_until


def write(path, labels):
    rows = ({"id": text, "text": text, "label": label} for text, label in labels.items())
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_report_score_review_retrain(site, page, tmp_path):
    platform = site.api(site.run("add_community", "books", "--public-form")[-1])
    link, token = site.run("add_member", "books", "ada", "--role", "admin")
    moderator, labels = site.api(token), spoiler_labels(150)
    dev = write(tmp_path / "dev.jsonl", spoiler_labels(60, seed=9))
    # Or the schedule would train on however many decisions it happened to find.
    site.run("shell", "--command", "Community.objects.update(retrains_itself=False)")

    with site.serving():
        site.run("ingest", write(tmp_path / "in.jsonl", labels), "--community", "books")
        platform("comments", {"id": "1", "text": SPOILER})
        assert wait_until(lambda: platform("comments/1")["score"]) < 0.3

        page.goto(f"{site.url}/c/books/report/?comment=1")
        page.get_by_label("Something else").check()
        page.get_by_role("button", name="Send report").click()
        expect(page.get_by_role("heading")).to_have_text("Thank you")

        page.goto(link)
        page.get_by_role("link", name="Not now").click()
        expect(page.locator("#case-text")).to_have_text(SPOILER)
        page.wait_for_load_state()
        page.keyboard.press("d")
        expect(page.get_by_role("status")).to_contain_text("Removed the comment")
        assert platform("comments/1")["status"] == "removed"

        for text in labels:
            platform("reports", {"comment": text, "reporter": "rita", "reason": "other"})
        while case := moderator("queue/next", {"community": "books"}):
            verdict = "remove" if labels[case["comment"]["text"]] else "keep"
            moderator(
                f"cases/{case['id']}/decision", {"verdict": verdict, "version": case["version"]}
            )

        page.get_by_role("link", name="Model").click()
        page.wait_for_url("**/model/")
        page.get_by_role("button", name="Retrain now").click()
        expect(page.get_by_text("Went live")).to_be_visible(timeout=90_000)

        platform("comments", {"id": "2", "text": SPOILER})
        wait_until(lambda: platform("comments/2")["case"])
        assert platform("comments/2")["model"] == "v1"

    before, after = (
        json.loads(site.run("evaluate", dev, "--community", "books", "--model", name, "--json")[0])
        for name in ("base", "v1")
    )
    assert after["auc"] > before["auc"]
    assert after["recall"] > 0.9 > before["recall"]
