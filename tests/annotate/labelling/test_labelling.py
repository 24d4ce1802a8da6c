import csv
import gzip
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.labelling import jobs
from annotate.labelling.answers import answer, take_item, undo_answer
from annotate.labelling.items import agreement
from annotate.models import LabellingJob
from annotate.training.splits import assign_splits
from moderation.models import Case, Event, Label
from moderation.privacy.erase import erase_author
from moderation.privacy.retention import apply_retention
from moderation.record.errors import Conflict
from tests.helpers import FINE, RUDE, chatter, fresh, later, score_all, signed_in, taught
from tests.tab import Tab

NEW = "/c/forum/labelling/new/"
JOB = {"name": "Spring clean", "people": 1, "size": 200, "guidelines": "Banter is fine."}


def upload(client, content, name="rows.csv", url=NEW, **picked):
    file = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    return client.post(url, JOB | {"kind": "file", "file": file} | picked, follow=True)


def uploaded():
    return [
        item.revision.text for item in LabellingJob.objects.get(kind="file").items.order_by("pk")
    ]


@pytest.fixture
def job(forum, community, ana, ben):
    """One rude comment, for two people."""
    forum.post(RUDE, author="tom")
    return jobs.label_a_sample(community, 1, name="Pairs", people=2)


def say(member, job, value):
    item = take_item(member, job.pk)
    answer(member, item, value)
    return item


def test_an_uploaded_file_is_labelled_without_a_case_or_an_event(community, as_ada, ana):
    upload(as_ada, f"id,text\n1,{RUDE}\n")
    score_all()

    say(ana, LabellingJob.objects.get(name="Spring clean"), True)

    assert taught(community) == {RUDE: True}
    assert not Case.objects.exists()
    assert not Event.objects.exists()


def test_an_uploads_ids_never_meet_the_platforms(forum, as_ada):
    comment = forum.post(FINE, id="1")

    upload(as_ada, f"id,text\n1,{RUDE}\n")

    assert LabellingJob.objects.get(name="Spring clean").items.get().revision.text == RUDE
    assert fresh(comment).revision.text == FINE


@pytest.mark.parametrize(
    ("content", "cause"),
    [("text\nfine\na,b\n", "line 3"), ("id,text\n1,\n", "no text"), ("text\n", "from 1 to")],
)
def test_a_bad_upload_names_the_cause_and_starts_nothing(as_ada, community, content, cause):
    assert cause in upload(as_ada, content).text
    assert not LabellingJob.objects.exists()
    assert not community.comments.exists()


def test_a_sample_records_each_comments_chance(forum, as_ada, ana):
    forum.post_many(chatter(10))
    as_ada.post(NEW, JOB | {"kind": "sample", "size": 2})

    say(ana, LabellingJob.objects.get(name="Spring clean"), False)

    assert Label.objects.get().chance == 0.2


def test_the_page_hides_the_score_and_what_others_said(job, ana, ben):
    say(ana, job, True)

    page = signed_in(ben).get(f"/c/forum/labelling/{job.pk}/label/").text

    assert RUDE in page
    assert not any(part in page for part in ["<mark>", "%", "ana", "Flagged"])
    assert signed_in(ben).get(f"/c/forum/labelling/{job.pk}/").status_code == 403


def test_an_item_goes_to_as_many_people_as_asked_and_a_claim_lapses(job, ana, ben, ada):
    say(ana, job, True)

    assert take_item(ana, job.pk) is None
    assert take_item(ben, job.pk)
    assert take_item(ada, job.pk) is None
    with later(minutes=4):
        assert take_item(ada, job.pk)


def test_agreement_makes_a_label_and_an_undo_withdraws_it(job, community, ana, ben):
    say(ana, job, True)
    assert taught(community) == {}
    item = say(ben, job, True)
    assert taught(community) == {RUDE: True}

    undo_answer(ben, item)

    assert taught(community) == {}
    assert take_item(ben, job.pk) == item


def test_an_answer_sent_twice_counts_once(job, ana):
    item = say(ana, job, True)

    with pytest.raises(Conflict):
        answer(ana, item, False)


def test_a_dispute_is_no_label_until_an_admin_settles_it(job, community, ana, ben, as_ada):
    say(ana, job, True)
    item = say(ben, job, False)
    assert taught(community) == {}
    assert "ben: keep" in as_ada.get(f"/c/forum/labelling/{job.pk}/").text

    as_ada.post(f"/c/forum/labelling/items/{item.pk}/settle/", {"verdict": "remove"})

    assert taught(community) == {RUDE: True}
    assert item.revision.comment.status == "visible"
    with pytest.raises(Conflict):
        undo_answer(ben, item)


def test_agreement_and_each_persons_answers_are_reported(forum, community, ana, ben, as_ada):
    forum.post_many(chatter(4))
    job = jobs.label_a_sample(community, 4, name="Pairs", people=2)
    for member, values in [(ana, [1, 1, 0, 0]), (ben, [1, 0, 0, 0])]:
        for value in values:
            say(member, job, bool(value))

    alpha, people = agreement(job)
    download = as_ada.get(f"/c/forum/labelling/{job.pk}/answers.csv").getvalue().decode("utf-8-sig")

    assert (alpha, people[0].agreed) == (pytest.approx(8 / 15), 0.75)
    rows = list(csv.DictReader(io.StringIO(download)))
    assert [row["label"] for row in rows if row["by"] == "ben"] == ["1", "0", "0", "0"]


def test_an_erasure_takes_the_item_away(job, community, ana, ben):
    say(ana, job, True)

    erase_author(community, "tom")

    assert take_item(ben, job.pk) is None


def test_the_model_asks_about_varied_doubtful_comments_whose_labels_only_train(
    forum, community, as_ada, ana
):
    doubtful = ["That was a silly move", "Oh be quiet already", "This map is rubbish"]
    forum.set(review_threshold=1)
    forum.post_many([*doubtful, *[doubtful[0].upper()] * 5, FINE, RUDE])
    as_ada.post(NEW, JOB | {"kind": "teach", "size": 3})

    jobs.choose_items()
    job = LabellingJob.objects.get(name="Spring clean")
    asked = [say(ana, job, True).revision.text.lower() for _ in range(3)]
    assign_splits(community)

    assert sorted(asked) == sorted(text.lower() for text in doubtful)
    assert set(Label.objects.values_list("trains_only", "split")) == {(True, "training")}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.csv.gz", gzip.compress(f'text\n{RUDE}\n"{FINE}"\n'.encode(), mtime=0)),
        ("gap.csv", f'id,text\n1,{RUDE}\n2,\n3,"{FINE}"\n'),
        ("tweets.csv", f',count,class,tweet\n0,3,1,{RUDE}\n1,3,2,"{FINE}"\n'),
        ("chat.csv", f'matchId,utterance,chatTime\n7,{RUDE},01/02/03\n7,"{FINE}",9\n'),
        ("no_header.csv", f'{RUDE},1\n"{FINE}",0\n'),
        ("lines.json", f'{{"text": "{RUDE}", "mentions": []}}\n{{"text": "{FINE}"}}\n'),
    ],
    ids=lambda value: value if len(value) < 15 else "",
)
def test_a_file_as_people_have_it_is_read(as_ada, name, content):
    upload(as_ada, content, name)

    assert uploaded() == [RUDE, FINE]


def test_the_preview_stores_nothing_and_the_admin_picks_the_columns(as_ada, community):
    content = f"ref,title,body\nA7,Hello,{RUDE}\n"
    preview = upload(as_ada, content, url=f"{NEW}preview/").text
    assert ('value="body" selected' in preview, community.comments.count()) == (True, 0)

    upload(as_ada, content, text_column="title", id_column="ref")

    assert uploaded() == ["Hello"]


def test_an_upload_is_no_traffic_and_its_labels_join_back_to_its_file(community, as_ada, ana):
    upload(as_ada, f"id,author,text\na/1,17,{RUDE}\nb/2,17,{RUDE}\n")
    job = LabellingJob.objects.get(kind="file")
    for _ in range(2):
        say(ana, job, True)

    for path in "export/labels.csv", f"labelling/{job.pk}/answers.csv":
        download = as_ada.get(f"/c/forum/{path}").getvalue().decode("utf-8-sig")
        assert [row["id"] for row in csv.DictReader(io.StringIO(download))] == ["a/1", "b/2"]
    assert (community.authors.count(), community.tallies.count()) == (0, 0)
    erase_author(community, "17")
    assert uploaded() == ["", ""]


def test_a_job_for_more_people_than_there_are_is_refused(forum, as_ada):
    forum.post(FINE)

    assert "no more members" in as_ada.post(NEW, JOB | {"kind": "sample", "people": 2}).text


def test_a_job_can_be_edited_reopened_and_deleted(job, community, ana, as_ada):
    say(ana, job, True)

    page = Tab(as_ada, f"/c/forum/labelling/{job.pk}/edit/").press("Save", people=1)
    assert taught(community) == {RUDE: True}
    page.press("Close")
    closed = Tab(as_ada, page.url)
    closed.press("Reopen")
    assert not fresh(job).closed
    closed.press("Delete")

    assert not LabellingJob.objects.filter(pk=job.pk)
    assert taught(community) == {RUDE: True}


def test_a_file_of_empty_objects_is_refused(as_ada):
    assert "Nothing was loaded" in upload(as_ada, "{}\n{}\n", "rows.jsonl").text


def test_a_file_can_be_uploaded_again_after_its_texts_expired(forum, as_ada, ana):
    forum.set(retention_days=1)
    upload(as_ada, f"text\n{RUDE}\n")
    with later(days=2):
        apply_retention()

    upload(as_ada, f"text\n{RUDE}\n")

    job = LabellingJob.objects.filter(kind="file").latest("pk")
    assert take_item(ana, job.pk).revision.text == RUDE
