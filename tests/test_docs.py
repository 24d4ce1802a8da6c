import re
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_each_guarantee_names_a_test_that_exists():
    named = set(re.findall(r"`(test_\w+)`", (ROOT / "docs" / "guarantees.md").read_text()))
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))

    assert named
    assert named <= set(re.findall(r"def (test_\w+)", tests))
