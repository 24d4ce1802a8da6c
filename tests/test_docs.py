import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_each_guarantee_names_a_test_that_exists():
    named = set(re.findall(r"`(test_\w+)`", (ROOT / "docs" / "guarantees.md").read_text()))
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))

    assert named
    assert named <= set(re.findall(r"def (test_\w+)", tests))


def test_each_link_between_pages_leads_to_a_page_and_a_heading():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            heading = rf"(?im)^#+ {anchor.replace('-', '.')}$"
            if not target.exists() or (anchor and not re.search(heading, target.read_text())):
                broken.append((page.name, file, anchor))

    assert broken == []
