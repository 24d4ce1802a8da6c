from playwright.sync_api import expect

from tests.helpers import FINE, RUDE, fresh, taught


def test_a_job_is_made_from_a_file_and_labelled_with_the_desks_keys(visit, page, community):
    visit("labelling/new/")
    page.get_by_label("Name").fill("First")
    page.get_by_label("An uploaded file").check()
    content = f'text\n{RUDE}\n"{FINE}"\n'.encode()
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "rows.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(page.get_by_role("cell", name=RUDE)).to_be_visible()
    page.get_by_role("button", name="Start the job").click()
    page.get_by_role("link", name="Label First").click()
    expect(page.locator("#case-text")).to_have_text(RUDE)
    page.wait_for_load_state()

    for key, then in [("f", FINE), ("u", RUDE), ("d", FINE), ("f", "Nothing here needs you")]:
        page.keyboard.press(key)
        expect(page.locator("#desk [autofocus]")).to_contain_text(then)
        expect(page.locator("#desk [autofocus]")).to_be_focused()

    assert taught(community) == {RUDE: True, FINE: False}


def test_dragging_a_threshold_shows_its_cost_and_saving_sets_it(visit, page, forum):
    forum.post_many([RUDE, RUDE, FINE])
    visit("model/thresholds/")
    expect(page.locator("#cases")).to_have_text("48")

    page.get_by_role("checkbox", name="Remove").check()
    page.locator("#remove").fill("0.7")

    expect(page.locator("#cases")).to_have_text("0")
    expect(page.locator("#removals")).to_have_text("48")
    page.get_by_role("button", name="Save thresholds").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert fresh(forum.community).remove_threshold == 0.7
