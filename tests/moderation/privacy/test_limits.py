"""Retention bounds every text, and an erasure leaves nothing waiting."""

import pytest
from django.db import models

from annotate.labelling.answers import take_item
from annotate.labelling.jobs import label_a_file
from moderation.authors.marks import note_author
from moderation.authors.sanctions import end_sanctions, sanction
from moderation.intake.incoming import Incoming
from moderation.models import Author, Comment, Report, Revision
from moderation.privacy.erase import erase_author
from moderation.privacy.retention import KEEP_A_COMMENT, KEEP_AN_AUTHOR, apply_retention
from moderation.web.private_links import private_link
from tests.helpers import (
    FINE,
    RUDE,
    SPOILER,
    events,
    keep,
    later,
    receipt_of,
    remove,
    taught,
    teach,
)
from tests.tab import Tab


def texts_after(days):
    with later(days=days):
        apply_retention()
    return set(Revision.objects.values_list("text", flat=True)) - {""}


def test_a_label_does_not_keep_a_text_past_its_time(forum, community, ana):
    forum.set(retention_days=30)
    keep(ana, forum.post(RUDE))
    teach(community, {SPOILER: True})
    label_a_file(community, [Incoming("upload/1", FINE)], name="job")

    assert texts_after(29) == {RUDE, SPOILER, FINE}
    assert (texts_after(31), taught(community)) == (set(), {})
    assert take_item(ana, community.labelling_jobs.get().pk) is None


def test_an_old_revision_expires_though_the_comment_was_edited_since(forum):
    forum.set(retention_days=30)
    comment = forum.post(SPOILER)
    with later(days=20):
        forum.edit(comment, FINE)

    assert texts_after(31) == {FINE}


def test_a_case_that_nobody_decides_keeps_its_text_for_six_months_more(forum, client):
    forum.set(retention_days=30)
    receipt = receipt_of(forum.report(forum.post(FINE), note="A note"))

    assert texts_after(30 + 183) == {FINE}
    assert (texts_after(30 + 185), forum.queue(), Report.objects.get().note) == (set(), [], "")
    assert "closed without a decision" in Tab(client, receipt).text


@pytest.mark.parametrize(("model", "kept"), [(Comment, KEEP_A_COMMENT), (Author, KEEP_AN_AUTHOR)])
def test_retention_knows_every_table_that_protects_a_row(model, kept):
    def protecting(model):
        related = model._meta.related_objects
        return {one.name for one in related if one.on_delete is models.PROTECT}

    names = protecting(model)
    if model is Comment:
        names -= {"events", "revisions"}
        names |= {f"revisions__{name}" for name in protecting(Revision) - {"reports"}}

    assert names <= set(kept)


def test_an_export_holds_no_moderators_note(forum, ana, platform):
    note_author(ana, forum.post(author="tom").author, "rita has reported him twice")

    assert "rita" not in platform.get("/api/v1/authors/tom").text


def test_no_event_names_an_erased_author_by_an_id_that_the_platform_never_had(forum, ana, platform):
    sanction(ana, forum.post(author="tom").author, "mute", "Calm down", days=1)
    erase_author(forum.community, "tom")

    with later(days=2):
        end_sanctions()

    assert [event for event in events(platform, sanctions=True) if "author" in event] == []


def test_an_erasure_ends_the_persons_appeals(forum, community, ana, ben, client):
    own, reported = forum.post(RUDE, author="tom"), forum.post(FINE, author="ulf")
    report, _ = forum.report(reported, "tom")
    keep(ana, reported)
    removal = remove(ana, own)
    links = [
        private_link("statement", removal.pk),
        private_link("receipt", report.pk),
        private_link("sanction-statement", sanction(ana, own.author, "ban", "Abuse").pk),
    ]
    for link in links:
        client.post(link, {"text": "Please"})
    assert len(forum.queue()) == 3

    erase_author(community, "tom")

    assert forum.queue() == []
    assert not any("is waiting" in Tab(client, link).text for link in links)
