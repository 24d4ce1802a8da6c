import csv
import gzip
import io
import json

import pytest
from django.core.management import CommandError, call_command
from rest_framework.test import APIClient

from moderation.models import Case, Comment, Event
from tests.helpers import FINE, RUDE, score_all, taught


@pytest.fixture
def run(capsys, db):
    def run(*arguments):
        call_command(*map(str, arguments))
        return capsys.readouterr()

    return run


@pytest.fixture
def file(tmp_path):
    def file(content, name="comments.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return file


def test_the_last_lines_are_a_key_and_a_token_that_work(run, client):
    key = run("add_community", "new").out.splitlines()[-1]
    link, token = run("add_member", "new", "ana", "--role", "admin").out.splitlines()

    platform = APIClient(headers={"Authorization": f"Bearer {key}"})
    moderator = APIClient(headers={"Authorization": f"Bearer {token}"})
    assert platform.get("/api/v1/events").status_code == 200
    assert moderator.post("/api/v1/queue/next", {"community": "new"}).status_code == 204
    assert client.post(link, follow=True).request["PATH_INFO"] == "/account/password/new/"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add_community", "forum"], "already exists"),
        (["add_community", "two words"], "slug"),
        (["add_member", "nowhere", "ana"], "no community 'nowhere'"),
        (["score", "missing.csv"], "No such file"),
    ],
)
def test_a_mistake_gets_a_plain_message(run, community, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)


def test_a_file_gets_the_same_cases_as_the_api_and_loads_once(run, file, community):
    rows = gzip.compress(f'text,author\n"{FINE}",ann\n{RUDE},tom\n'.encode())

    for _ in range(2):
        run("ingest", file(rows, "comments.csv.gz"), "--community", "forum")
    score_all()

    assert Comment.objects.count() == 2
    assert Case.objects.get().comment.author.name == "tom"


def test_a_spreadsheets_csv_loads_and_its_bad_row_is_named(run, file, community):
    rows = '\ufeffID;Text\r\n1;"two\r\nlines"\r\n2;one;too many\r\n3;fine\r\n'

    said = run("ingest", file(rows), "--community", "forum")

    assert "line 4" in said.err
    assert dict(Comment.objects.values_list("external_id", "current__text")) == {
        "1": "two\r\nlines",
        "3": "fine",
    }


def test_a_file_that_breaks_halfway_stores_nothing(run, file, community):
    with pytest.raises(CommandError, match="line 3"):
        run("ingest", file('id,text\n1,fine\n2,"never closed\n3,more\n'), "--community", "forum")

    assert not Comment.objects.exists()


def test_past_decisions_become_labels_and_open_no_case(run, file, community):
    rows = [{"id": 1, "text": RUDE, "gone": True}, {"id": 2, "text": FINE, "gone": "keep"}]
    path = file("\n".join(map(json.dumps, rows)), "past.jsonl")

    run("ingest", path, "--community", "forum", "--label-column", "gone")
    score_all()

    assert taught(community) == {RUDE: True, FINE: False}
    assert not Case.objects.exists()
    assert not Event.objects.exists()


def test_scores_come_in_input_order_and_ids_stay_text_in_a_spreadsheet(run, file):
    printed = run("score", file(f"id\ttext\n=1+1\t{RUDE}\n7\t{FINE}\n", "in.tsv")).out

    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [(row["id"], row["flagged"]) for row in rows] == [("'=1+1", "1"), ("7", "0")]
    assert list(rows[0])[:4] == ["id", "score", "flagged", "toxic"]


def test_a_missing_column_is_named_with_those_that_are_there(run, file):
    with pytest.raises(CommandError, match=r"no column 'text'.*'tweet'"):
        run("score", file("tweet\nhello\n"))


def test_evaluate_weighs_rows_and_measures_by_a_column(run, file):
    path = file(f'text,label,w,site\n{RUDE},1,1,a\n{RUDE},0,3,b\n"{FINE}",0,1,a\n')

    found = json.loads(run("evaluate", path, "--weight-column", "w", "--by", "site", "--json").out)

    assert (found["precision"], found["recall"]) == (0.25, 1)
    assert (found["by"]["a"]["auc"], found["by"]["b"]["auc"]) == (1, None)
    assert "average precision" in run("evaluate", path).out


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("id,text,kind\n1,a,spam\n2,b,ham\n", "--label-column kind --remove-values E", "'spam'"),
        ("id,text\n1.23457E+17,a\n1.23457E+17,b\n", "", "rounded"),
    ],
)
def test_a_file_that_would_be_misread_stores_nothing(run, file, community, content, options, cause):
    with pytest.raises(CommandError, match=cause):
        run("ingest", file(content), "--community", "forum", *options.split())

    assert not Comment.objects.exists()


def test_a_weight_may_have_a_decimal_comma(run, file):
    rows = f"text;label;weight\n{RUDE};1;0,5\n{FINE};0;1,25\n{RUDE};0;2\n"
    with_commas, with_points = (
        run("evaluate", file(content), "--weight-column", "weight", "--json").out
        for content in (rows, rows.replace(",5", ".5").replace(",25", ".25"))
    )

    assert with_commas == with_points
