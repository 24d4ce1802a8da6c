import csv
import io
import json

import pytest
from django.db import connection

from annotate.authors.ranking import rank_authors
from annotate.authors.ties import follow_comments
from annotate.labelling.jobs import label_a_sample
from annotate.models import TrainingRun
from annotate.training import runs
from annotate.training.schedule import schedule_training
from moderation.appeals.file import file_appeal
from moderation.authors.marks import note_author
from moderation.authors.sanctions import sanction
from moderation.connectors.connections import connect
from moderation.intake.incoming import Details, Incoming
from moderation.labels.importing import import_labels
from moderation.models import Comment
from moderation.privacy.erase import erase_author
from moderation.privacy.retention import apply_retention
from moderation.privacy.scrub import scrub
from moderation.review.decide import decide
from moderation.review.escalate import escalate
from tests.helpers import (
    FINE,
    RUDE,
    chatter,
    deliver,
    fresh,
    keep,
    later,
    remove,
    seen,
    spoiler_labels,
    teach,
)

MARKER = "zqxmarkerjv"


def everything_stored(settings):
    """Every row of every table, and every byte in the data folder."""
    with connection.cursor() as cursor:
        rows = []
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f'SELECT * FROM "{table}"')
            rows += cursor.fetchall()
    files = [path.read_bytes() for path in settings.DATA_DIR.rglob("*") if path.is_file()]
    return b"".join([ascii(rows).encode(), *files]).lower()


def row_count():
    with connection.cursor() as cursor:
        tables = [t for t in connection.introspection.table_names(cursor) if "_search_" not in t]
        count = 0
        for table in set(tables) - {"moderation_tally", "moderation_fingerprint"}:
            cursor.execute(f'SELECT count(*) FROM "{table}"')
            count += cursor.fetchone()[0]
    return count


@pytest.fixture
def person(forum, community, ada, ana, ben, endpoint):
    """Someone who has left the marker wherever a person can."""
    connect(community, "webhook", endpoint.url)
    about = {"author": MARKER, "url": f"https://forum.test/{MARKER}", "metadata": {MARKER: MARKER}}
    comment = forum.edit(forum.post(f"first {MARKER}", **about), f"{RUDE} {MARKER}", **about)
    forum.post_many(chatter(300), author="tom")
    forum.report(comment, reporter="rita", note=f"they wrote {MARKER}")
    comment = fresh(comment)
    escalate(ana, comment.case_id, comment.version, f"about {MARKER}")
    file_appeal(community, remove(ada, comment), f"I am {MARKER}")
    decide(ben, seen(fresh(comment)), "remove", message=f"No, {MARKER}")

    other = forum.post(FINE, author="tom")
    report, _ = forum.report(other, reporter=MARKER, note=MARKER, email=f"{MARKER}@forum.test")
    keep(ana, other)
    file_appeal(community, report, MARKER)
    community.saved_queues.create(name="Watch", query=f"author={MARKER}")
    author = comment.author
    details = Details(profile={"name": MARKER, "bio": MARKER, "categories": {"kind": MARKER}})
    forum.post(FINE, author=MARKER, details=details)
    forum.post(FINE, author="tom", details=Details(mentions=[MARKER]))
    note_author(ana, author, MARKER)
    file_appeal(community, sanction(ana, author, "ban", MARKER), MARKER)
    follow_comments()
    rank_authors()
    label_a_sample(community, 300, name="job")
    deliver()


@pytest.mark.django_db(transaction=True)
def test_an_erased_person_is_nowhere_in_the_database_or_the_data_folder(person, platform, settings):
    assert MARKER.encode() in everything_stored(settings)

    assert platform.delete(f"/api/v1/authors/{MARKER}").status_code == 202
    scrub()

    # The index stores a word without the start that it shares with the one before.
    assert MARKER[2:].encode() not in everything_stored(settings)


def test_an_export_has_what_they_wrote_and_names_no_reporter(person, platform, as_ada):
    by_api = platform.get(f"/api/v1/authors/{MARKER}").json()
    by_page = json.loads(as_ada.post("/c/forum/settings/privacy/export/", {"person": MARKER}).text)

    for found in (by_api, by_page):
        (comment, _), (report,) = found["comments"], found["reports"]
        assert [one["text"] for one in comment["revisions"]] == [
            f"first {MARKER}",
            f"{RUDE} {MARKER}",
        ]
        assert comment["appeals"][0]["message"] == f"No, {MARKER}"
        assert (report["email"], report["appeal"]["text"]) == (f"{MARKER}@forum.test", MARKER)
        assert "rita" not in json.dumps(found)


def test_the_page_asks_before_it_erases(forum, as_ada):
    comment = forum.post(author="tom")

    as_ada.post("/c/forum/settings/privacy/erase/", {"person": "tom"})
    assert not fresh(comment).erased
    as_ada.post("/c/forum/settings/privacy/erase/", {"person": "tom", "sure": "1"})
    assert fresh(comment).erased


def test_a_model_that_learned_from_an_erased_person_is_retrained(community, as_ada):
    teach(community, spoiler_labels(150))
    import_labels(community, [(Incoming(t, t, author="tom"), False) for t in chatter(9, seed=8)])
    first = runs.train_here(community, "default").version

    erase_author(community, "tom")
    assert "learned from text that has been erased" in as_ada.get("/c/forum/model/").text
    schedule_training()
    runs.train_waiting()

    second = TrainingRun.objects.latest("pk").version
    assert second.manifest["examples"] < first.manifest["examples"]
    assert fresh(community).live_model == second


def test_with_retention_a_busy_chats_database_levels_off(forum):
    forum.set(retention_days=2)
    sizes = []

    for day in range(7):
        with later(days=day, minutes=day):
            for author in ("a", "b"):
                forum.post_many(chatter(20, seed=day), author=f"{author}{day}")
            apply_retention()
            sizes.append(row_count())

    assert sizes[0] < sizes[1] == pytest.approx(sizes[-1], abs=10)
    assert Comment.objects.count() == pytest.approx(80, abs=2)


def test_retention_keeps_what_a_case_or_an_appeal_needs(forum, ana, elsewhere):
    forum.set(retention_days=1, remove_threshold=0.9)
    waiting, labelled = forum.reported(f"{FINE} 1"), forum.post(f"{FINE} 2")
    automatic, plain, others = forum.post(RUDE), forum.post(FINE), elsewhere.post(FINE)
    keep(ana, labelled)
    forum.post("The latest")

    def texts_after(days):
        with later(days=days):
            apply_retention()
        stored = dict(Comment.objects.values_list("pk", "current__text"))
        return [stored.get(c.pk) for c in (waiting, labelled, automatic, plain, others)]

    assert texts_after(2) == [f"{FINE} 1", "", RUDE, None, FINE]
    assert texts_after(190) == ["", "", "", None, FINE]
    assert fresh(automatic).status == "removed"


def test_retention_waits_for_a_delivery(forum, community, endpoint, settings):
    forum.set(retention_days=1)
    settings.PRIVATE_HOSTS, endpoint.status = [endpoint.host], 500
    connect(community, "webhook", endpoint.url)
    forum.post_many(chatter(3))

    def left_after(day):
        with later(days=day):
            apply_retention()
            deliver()
        return Comment.objects.count()

    assert [left_after(2), left_after(3)] == [3, 3]
    endpoint.status = 200
    assert [left_after(4), left_after(5)] == [3, 1]


def test_the_transparency_report_counts_a_period(forum, community, ana, ben, as_ada):
    forum.set(remove_threshold=0.9)
    automatic = forum.post(RUDE)
    upheld, rejected, _ = (forum.reported(f"{FINE} {number}") for number in range(3))
    with later(hours=2):
        remove(ana, upheld)
        keep(ana, rejected)
    file_appeal(community, automatic.decision, "Please")
    keep(ben, automatic)

    def figures(first, last):
        lines = as_ada.get(f"/c/forum/transparency/?first={first}&last={last}&csv=1").text
        return {tuple(row[:3]): row[3] for row in csv.reader(io.StringIO(lines))}

    assert figures("2020-01-01", "2100-01-01").items() >= {
        (("Reports, by reason", "Abuse or harassment", "Received"), "3"),
        (("Reports, by reason", "All", "Led to removal"), "1"),
        (("Reports, by reason", "All", "Undecided"), "1"),
        (("Reports, by reason", "All", "Median hours to decide"), "2.0"),
        (("Removals, by rule", "All", "By a person, after a report"), "1"),
        (("Removals, by rule", "All", "Automatic, %"), "50.0"),
        (("Appeals", "Authors, on a comment", "Decision reversed"), "1"),
        (("The model", "Removing", "Overruled, %"), "100.0"),
    }
    assert figures("2020-01-01", "2020-12-31")["Removals, by rule", "All", "Removals"] == "0"
