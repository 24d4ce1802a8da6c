import csv
import io
import json

from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from moderation.record.text import for_spreadsheet
from moderation.review.undo import undo
from tests.helpers import RUDE, keep, remove

FORMULA = '=HYPERLINK("https://forum.test","café")\nsecond line'


def exported(*arguments):
    output = io.StringIO()
    call_command("export", *arguments, "--community", "forum", stdout=output)
    return output.getvalue()


def test_a_csv_is_safe_in_a_spreadsheet_and_json_lines_are_exact(forum, elsewhere, ana):
    remove(ana, forum.post(FORMULA, id="@1"))

    (row,) = csv.DictReader(io.StringIO(exported("labels").removeprefix("\ufeff")))

    assert (row["id"], row["text"], row["label"], row["by"]) == ("'@1", f"'{FORMULA}", "1", "ana")
    assert json.loads(exported("labels", "--format", "jsonl"))["text"] == FORMULA


def test_an_undone_decision_is_in_the_history_and_not_among_the_labels(forum, ana, as_ada):
    undo(ana, keep(ana, forum.post(RUDE)).batch)

    history = json.loads(as_ada.get("/c/forum/export/history.jsonl").getvalue())

    assert (history["verdict"], history["undone_at"] is not None) == ("keep", True)
    assert exported("labels", "--format", "jsonl") == ""


@given(st.text("=+-@\t\r\n a1"))
def test_no_cell_starts_a_formula(text):
    cell = for_spreadsheet(text)

    assert not cell.lstrip().startswith(tuple("=+-@")) or cell[1:].isdigit()
