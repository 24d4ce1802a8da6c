"""Today's code, held to the rows that the first release wrote. See first_release/README.md."""

import csv
import gzip
import json
import shutil
import zipfile
from base64 import b32decode
from pathlib import Path
from unittest.mock import ANY

import pytest
import requests

from tests.running import Site, wait_until

FIRST_RELEASE = Path(__file__).with_name("first_release")
RENAMED = [
    ("case", "due", "queue_rank"),
    ("community", "lesson_erased_at", "training_text_erased_at"),
    ("connection", "resting_until", "backoff_until"),
    ("label", "side", "split"),
]


def as_first_released(today):
    """Return today's tables, with whatever a migration has moved put back where it was.

    New tables and columns need nothing here. Anything else that a migration does to stored data
    takes a line, such as `today["app.old"] = [row for row in today["app.new"] if ...]`.
    """
    for table, old, new in RENAMED:
        for row in today[f"moderation.{table}"]:
            row[old] = row.pop(new)
    for revision in today["moderation.revision"]:
        revision["origin"] = revision["origin"].replace("upload", "history")
    # What is not live is in no wave.
    for comment in today["moderation.comment"]:
        if not comment["is_live"]:
            comment["wave"] = ANY
    for job in today["annotate.labellingjob"]:
        if job["name"] == "Random audit":
            job |= {"kind": "audit", "closed": ANY}
    for case in today["moderation.case"]:
        case["cause"] = case["cause"].replace("automation", "watch_list")
    for community in today["moderation.community"]:
        community["overdue_hours"] = community["target_minutes"] / 60
    today["otp_totp.totpdevice"] = [
        dict.fromkeys(read_tables(FIRST_RELEASE)["otp_totp.totpdevice"][0], ANY)
        | {
            "id": row["id"],
            "user_id": row["user_id"],
            "key": b32decode(row["data"]["secret"]).hex(),
        }
        for row in today["mfa.authenticator"]
    ]
    watched = [
        {"community_id": row["community_id"], "phrase": word, "holds": row["then"] == ["hold"]}
        for row in today["moderation.automation"]
        for word in row["when"]["words"]
    ]
    today["moderation.watchedphrase"] = [{"id": id} | row for id, row in enumerate(watched, 1)]
    return _with_sanction_appeals_apart(today)


def _with_sanction_appeals_apart(today):
    """Appeals against sanctions had a table of their own, and were not cases."""
    appeals = today["moderation.appeal"]
    today["moderation.appeal"] = [row for row in appeals if not row["sanction_id"]]
    today["moderation.sanctionappeal"] = [
        row | {"id": number, "is_upheld": row["outcome"] == "upheld"}
        for number, row in enumerate((row for row in appeals if row["sanction_id"]), 1)
    ]
    for case in [row for row in today["moderation.case"] if row["sanction_id"]]:
        today["moderation.case"].remove(case)
        counted = [("opened", case["opened_at"][:10]), ("waiting", "0001-01-01")]
        for tally in today["moderation.tally"]:
            is_counted = (tally["name"], tally["day"]) in counted
            tally["count"] -= is_counted and tally["community_id"] == case["community_id"]
    return today


def read_tables(backup):
    """Return each table's rows as dicts, from a backup's folder or `zipfile.Path`."""
    tables = {}
    for file in (backup / "tables").iterdir():
        columns, *rows = map(json.loads, file.read_bytes().splitlines())
        tables[file.stem] = [dict(zip(columns, row, strict=True)) for row in rows]
    return tables


def differences(released, today):
    """Yield a line for each row that was lost or added, and each value that is not as it was."""
    for table, rows in released.items():
        key = next(iter(rows[0]))
        found = {row[key]: row for row in today.get(table, [])}
        for row in rows:
            if (now := found.pop(row[key], None)) is None:
                yield f"{table} {row[key]} is gone"
                continue
            for column, value in row.items():
                if column not in now:
                    yield f"{table} {row[key]}: {column} is gone"
                elif now[column] != value:
                    yield f"{table} {row[key]}: {column} was {value!r}, and is {now[column]!r}"
        yield from (f"{table} {added} is new" for added in found)


@pytest.fixture
def released():
    return read_tables(FIRST_RELEASE)


@pytest.fixture
def opened_in_place(tmp_path):
    """The release's data folder, which the first command to open it migrates."""
    folder = tmp_path / "in-place"
    shutil.copytree(FIRST_RELEASE / "models", folder / "files" / "models")
    shutil.copy(FIRST_RELEASE / "secret_key", folder)
    database = gzip.decompress((FIRST_RELEASE / "flagdesk.sqlite3.gz").read_bytes())
    (folder / "flagdesk.sqlite3").write_bytes(database)
    return Site(folder)


@pytest.fixture
def restored(site, tmp_path):
    backup = shutil.make_archive(tmp_path / "released", "zip", FIRST_RELEASE)
    assert site.run("restore", backup) == ["Restored 176 comments."]
    return site


@pytest.fixture
def opened_then_moved(opened_in_place, site, tmp_path):
    opened_in_place.run("backup", tmp_path / "moved.zip")
    site.run("restore", tmp_path / "moved.zip")
    return site


@pytest.fixture(params=["opened_in_place", "restored", "opened_then_moved"])
def upgraded(request):
    return request.getfixturevalue(request.param)


def test_the_first_release_left_no_table_empty(released):
    assert len(released) == 46
    assert [table for table, rows in released.items() if not rows] == []


def test_the_first_releases_site_opens_whole_and_moves_between_databases(
    upgraded, released, tmp_path
):
    upgraded.run("backup", tmp_path / "today.zip")

    with zipfile.ZipFile(tmp_path / "today.zip") as backup:
        today = as_first_released(read_tables(zipfile.Path(backup)))
        assert backup.read("secret_key") == (FIRST_RELEASE / "secret_key").read_bytes()
    found = list(differences(released, today))
    assert not found, "\n".join(found)


def test_the_first_releases_trained_version_scores_as_it_did(upgraded, released, tmp_path):
    texts = {row["id"]: row["text"] for row in released["moderation.revision"]}
    scores = {row["revision_id"]: row["value"] for row in released["moderation.score"]}
    then = {
        texts[comment["current_id"]]: scores[comment["current_id"]]
        for comment in released["moderation.comment"]
        if comment["external_id"].startswith("scored-by-v1-")
    }
    file = tmp_path / "texts.jsonl"
    file.write_text("".join(f"{json.dumps({'text': text})}\n" for text in then))

    now = csv.DictReader(upgraded.run("score", file, "--community", "forum"))

    assert len(then) == 4
    # BERT's arithmetic differs a little from one processor to another.
    assert [float(row["score"]) for row in now] == pytest.approx(list(then.values()), abs=0.05)


def test_search_finds_the_first_releases_comments_by_their_current_text(upgraded):
    link = upgraded.run("add_member", "forum", "ben")[0]

    with upgraded.serving("--only", "web", healthy=False), requests.Session() as ben:
        ben.post(link, {"csrfmiddlewaretoken": ben.get(link).cookies["csrftoken"]})
        after_the_edit, before_it = (
            ben.get(f"{upgraded.url}/c/forum/comments/", params={"q": word}).text
            for word in ("unusual", "blurb")
        )

    assert "Whoever chose this book" in after_the_edit
    assert "Nothing matches." in before_it


def test_what_the_first_release_only_implied_is_recorded(restored, tmp_path):
    restored.run("backup", tmp_path / "today.zip")
    with zipfile.ZipFile(tmp_path / "today.zip") as backup:
        tables = read_tables(zipfile.Path(backup))
    names = {row["id"]: row["external_id"] for row in tables["moderation.comment"]}
    texts = {row["id"]: row for row in tables["moderation.revision"]}

    def by_comment(table):
        return {names.get(row["comment_id"]): row for row in tables[f"moderation.{table}"]}

    leads = {name: names.get(row["lead_id"]) for name, row in by_comment("decision").items()}
    assert {name: lead for name, lead in leads.items() if lead} == {
        **dict.fromkeys(["wave-2", "wave-3", "wave-4"], "wave-1"),
        **dict.fromkeys(["split-1", "split-3"], "split-2"),
        "remove-all-2": "remove-all-1",
    }
    live = {row["external_id"] for row in tables["moderation.comment"] if row["is_live"]}
    assert {name for name in live if name.startswith(("history", "upload", "unver"))} == {
        "history-then-reported"
    }
    cases = by_comment("case")
    assert texts[cases["edited-after-report"]["revision_id"]]["number"] == 1
    assert texts[cases["report-quotes-other-text"]["revision_id"]]["number"] is None
    assert (cases[None]["kind"], cases[None]["closed_at"]) == ("appeal", None)
    assert by_comment("report")["reported-after-keep"]["settled_by_id"]
    outcomes = {name: row["outcome"] for name, row in by_comment("appeal").items()}
    kinds = ["author-appeal-waiting", "author-appeal-upheld", "reporter-appeal-turned-down"]
    assert [outcomes[name] for name in (*kinds, "erased-with-appeal")] == [
        "",
        "upheld",
        "turned_down",
        "lapsed",
    ]
    states = {name: row["state"] for name, row in by_comment("revision").items()}
    assert [states[name] for name in ("plain", "expired", "erased-with-appeal")] == [
        "stored",
        "expired",
        "erased",
    ]


def test_the_first_releases_version_is_retrained_on_the_new_base_by_itself(
    opened_in_place, tmp_path
):
    spoiler, scam = (
        "Spoiler: the butler did it",
        "Claim your free gift card now at gift-cards4u.xyz",
    )
    (tmp_path / "texts.csv").write_text(f"text\n{spoiler}\n{scam}\n")

    def flags():
        lines = opened_in_place.run("score", tmp_path / "texts.csv", "--community", "forum")
        return [(row["flagged"], float(row["spam"]) > 0.5) for row in csv.DictReader(lines)]

    assert [is_spam for _, is_spam in flags()] == [False, False]
    with opened_in_place.serving():
        wait_until(lambda: flags() == [("1", False), ("1", True)], seconds=240)
