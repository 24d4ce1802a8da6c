from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.intake.delete import delete_comment
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.models import Case, Event, Note, Report, Revision, ScoringJob, SearchEntry
from moderation.privacy.erase import erase_author
from moderation.reports.file import file_report
from tests.helpers import FINE, RUDE, fresh, keep, remove, score_all, taught


def test_a_comment_is_pending_until_it_is_scored(forum):
    comment = forum.send()
    assert comment.status == "pending"

    score_all()

    assert fresh(comment).status == "visible"
    assert not ScoringJob.objects.exists()


def test_a_kept_comment_edited_into_abuse_gets_a_new_case(forum, ana):
    comment = forum.reported()
    keep(ana, comment)

    comment = forum.edit(comment, RUDE)

    assert comment.revision.number == 2
    assert comment.open_case.cause == Case.Cause.MODEL
    assert comment.cases.count() == 2


def test_editing_removed_text_opens_a_case_and_does_not_restore_it(forum, ana):
    comment = forum.post(RUDE)
    remove(ana, comment)

    comment = forum.edit(comment, FINE)

    assert comment.status == "removed"
    assert comment.open_case.cause == Case.Cause.EDIT


def test_editing_held_text_does_not_restore_it(forum):
    forum.set(hold_threshold=0.6)

    assert forum.edit(forum.post(RUDE), FINE).status == "held"


def test_an_edit_that_is_older_than_the_current_one_is_ignored(forum):
    now = timezone.now()
    comment = forum.edit(forum.post("first"), "third", edited_at=now)

    forum.edit(comment, "second", edited_at=now - timedelta(minutes=1))
    forum.edit(comment, "first")

    assert fresh(comment).revision.text == "third"


def test_a_batch_that_holds_an_edit_can_be_sent_again(community):
    batch = [Incoming("1", "first"), Incoming("1", "second")]

    for _ in range(2):
        receive(community, batch)

    assert list(Revision.objects.values_list("text", flat=True)) == ["first", "second"]


def test_a_report_never_replaces_the_current_revision(forum, community):
    comment = forum.post(FINE, id="1")
    reason = community.reasons.get(slug="abuse")

    report, _ = file_report(community, Incoming("1", RUDE), reporter="rita", reason=reason)

    assert fresh(comment).revision.text == FINE
    assert report.revision.text == RUDE
    assert fresh(comment).open_case


def test_deleted_is_final(forum, community, ana):
    comment = forum.post(RUDE)
    delete_comment(community, comment.pk)

    forum.edit(comment, FINE)
    keep(ana, comment)

    assert fresh(comment).status == "deleted"
    assert fresh(comment).revision.text == RUDE


def test_the_same_id_in_another_community_is_another_comment(forum, elsewhere):
    ours, theirs = forum.post(FINE, id="1"), elsewhere.post(RUDE, id="1")

    assert (fresh(ours).revision.text, theirs.revision.text) == (FINE, RUDE)
    assert forum.queue() == []


class TestErasure:
    @pytest.fixture
    def comment(self, forum, community, ana):
        comment = forum.post(RUDE, id="1", author="mallory", url="https://forum.test/mallory")
        forum.report(comment, note=f"They said: {RUDE}")
        forum.report(forum.post(author="other"), reporter="mallory", note="from mallory")
        Note.objects.create(comment=comment, by=ana.user, text=RUDE)
        remove(ana, comment)
        erase_author(community, "mallory")
        return fresh(comment)

    def test_their_text_and_name_are_gone_everywhere(self, comment, community):
        assert (comment.revision.text, comment.revision.url) == ("", "")
        assert not community.authors.filter(external_id="mallory").exists()
        assert not Report.objects.exclude(note="").exists()
        assert not Note.objects.exists()
        assert not SearchEntry.objects.filter(words__has_all="idiot").exists()
        assert taught(community) == {}

    def test_the_log_stands(self, comment):
        kinds = Event.objects.filter(comment=comment).order_by("number").values_list("kind")
        assert list(kinds) == [("scored",), ("decided",), ("erased",)]

    def test_a_late_retry_cannot_bring_the_text_back(self, comment, forum, community):
        forum.post(RUDE, id="1", author="mallory")

        assert not Revision.objects.filter(text=RUDE).exists()
        assert not community.authors.filter(external_id="mallory").exists()


@pytest.mark.parametrize(
    "text",
    ["a" + "\u0301" * 50_000 + "\u0316" * 49_999, "".join(f"\ufdfa{n}" for n in range(18_000))],
    ids=["marks", "expanding"],
)
def test_text_that_normalising_would_blow_up_is_stored_whole_and_scored(forum, text):
    comment = forum.post(text)

    assert (comment.revision.text, bool(comment.score)) == (text, True)
