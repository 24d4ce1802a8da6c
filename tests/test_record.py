"""Random walks over the real actions. After each step, the record must keep its promises."""

import os
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta
from functools import wraps
from unittest.mock import patch
from uuid import uuid4

import pytest
from django.db import transaction
from django.db.models import F
from django.test import Client
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotate.analytics.transparency import transparency
from annotate.desk.waves import variants
from ml.metrics import audit
from moderation.accounts.members import add_member
from moderation.api.describe import event_answer
from moderation.authors.sanctions import decide_appeal, end_sanctions, sanction, undo_sanction
from moderation.cases import teaching
from moderation.cases.claims import claim_next
from moderation.cases.queue import open_cases, why_not_theirs
from moderation.communities.create import create_community
from moderation.delivery.feed import feed
from moderation.intake.delete import delete_comment
from moderation.intake.incoming import Incoming
from moderation.labels.importing import import_labels
from moderation.labels.standing import standing_labels
from moderation.models import Appeal, Case, Comment, Origin, Report, Sanction, Verdict
from moderation.privacy.erase import erase_author
from moderation.privacy.retention import apply_retention
from moderation.record.errors import Conflict, Refused
from moderation.reports.file import file_report, withdraw_report
from moderation.reports.pasted import unverified
from moderation.review.decide import decide
from moderation.review.escalate import escalate
from moderation.review.reverse import reverse
from moderation.review.undo import undo
from moderation.web.private_links import private_link
from tests.helpers import FINE, RUDE, SPOILER, THREAT, Forum, automate, fresh, score_all, seen

TEXTS = st.sampled_from([FINE, RUDE, RUDE, THREAT, SPOILER, "you are a", "stupid idiot"])
PEOPLE = st.sampled_from(["tom", "ulf"])
MEMBERS = st.sampled_from(["ada", "ana", "ben"])
REASONS = st.sampled_from(["abuse", "threat"])
VERDICTS = st.sampled_from(Verdict)
AUTOMATIONS = {
    "remove": {"words": ["butler"]},
    "hold": {"reports_at_least": 1, "words": ["ridge"]},
    "urgent": {"words": ["stupid"]},
    "mute:1h": {"strikes_at_least": "2 in 1d"},
    "warn": {"comments_at_least": "5 in 1m"},
}
# Picks one of whatever there is, counted from the newest.
ANY = st.integers(0, 5)


def pick(rows, index):
    rows = list(rows)
    return rows[-1 - index % len(rows)] if rows else None


def may_be_refused(step):
    @wraps(step)
    def tried(self, **arguments):
        events = self.community.events.count()
        try:
            step(self, **arguments)
        except Conflict, Refused:
            assert self.community.events.count() == events

    return tried


class Record(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.exits, self.ahead = ExitStack(), timedelta(0)
        self.exits.enter_context(transaction.atomic())
        start = timezone.now
        # From the start of a day, so that only a step can bring the next.
        self.ahead = timezone.localtime().replace(hour=0) - start()
        self.exits.enter_context(patch.object(timezone, "now", lambda: start() + self.ahead))
        # So that a record this small has teaching cases too.
        self.exits.enter_context(patch.multiple(teaching, _SHORTEST_STRETCH=1, _NARROWEST_GAP=1))
        self.exits.enter_context(patch.object(audit, "chances", lambda some, _: [1] * len(some)))
        self.forum = Forum(community := create_community("walk"))
        self.community, self.client = community, Client()
        roles = {"ada": "admin", "ana": None, "ben": None}
        self.members = {name: add_member(community, name, role) for name, role in roles.items()}
        self.links, self.told, self.past, self.tabs, self.arrived = {}, {}, {}, [], 0

    def teardown(self):
        transaction.set_rollback(True)
        self.exits.close()

    def comments(self):
        return self.community.comments.order_by("pk")

    @initialize(
        policy=st.sampled_from([{}, {"hold_threshold": 0.6}, {"remove_threshold": 0.6}]),
        days=st.sampled_from([None, 1]),
        automations=st.sets(st.sampled_from(list(AUTOMATIONS))),
    )
    def set_up(self, policy, days, automations):
        for then in sorted(automations):
            automate(self.community, then, then, **AUTOMATIONS[then])
        self.forum.set(**policy, retention_days=days)
        # Starting from a record with something in it gets further in the same number of steps.
        for text, verdict in [(FINE, Verdict.KEEP), (RUDE, Verdict.REMOVE), (THREAT, None)]:
            self.send(text=text, author="tom", scored=True)
            self.report(which=0, reporter="ulf", reason="abuse", quoted=None, pasted=False)
            if verdict:
                self.decide_in_the_list(who="ana", which={0}, verdict=verdict)
        self.claim(who="ben")

    @rule(text=TEXTS, author=PEOPLE, scored=st.booleans())
    def send(self, text, author, scored):
        self.forum.send(text, author=author, thread="t")
        self.arrived += 1
        if scored:
            score_all()

    @rule(text=TEXTS, origin=st.sampled_from([Origin.HISTORY, Origin.UPLOAD]), label=st.booleans())
    def load_history(self, text, origin, label):
        sent = Incoming(f"{origin}/{uuid4()}", text, author="tom")
        import_labels(self.community, [(sent, label)], origin=origin)

    @rule(which=ANY, text=TEXTS, scored=st.booleans())
    def edit(self, which, text, scored):
        if comment := pick(self.comments().filter(is_live=True), which):
            self.forum.send(text, comment.external_id)
        if scored:
            score_all()

    @rule(which=ANY)
    def delete(self, which):
        if comment := pick(self.comments().filter(is_live=True), which):
            delete_comment(self.community, comment.pk)

    @rule(
        which=ANY,
        reporter=PEOPLE,
        reason=REASONS,
        quoted=st.none() | TEXTS,
        pasted=st.sampled_from([False] * 4 + [True]),
    )
    @may_be_refused
    def report(self, which, reporter, reason, quoted, pasted):
        known = self.comments().filter(is_unverified=False).exclude(current__origin=Origin.UPLOAD)
        if not (comment := pick(known, which)):
            return
        about, origin = (
            Incoming(comment.external_id, quoted) if quoted else comment.external_id,
            Origin.REPORT,
        )
        if pasted:
            about, origin = unverified("https://a.test/1", quoted or RUDE), Origin.UNVERIFIED
        reason = self.community.reasons.get(slug=reason)
        report, _ = file_report(
            self.community, about, reporter=reporter, reason=reason, origin=origin
        )
        self.links[private_link("receipt", report.pk)] = report

    @rule(which=ANY)
    @may_be_refused
    def withdraw(self, which):
        if report := pick(Report.objects.order_by("pk"), which):
            withdraw_report(report)

    @rule(who=MEMBERS)
    def claim(self, who):
        held = {case.pk: case.holder_id for case in self.community.cases.all()}
        if case_id := claim_next(self.members[who], with_wave=True):
            assert held.get(case_id) in (None, self.members[who].user_id)
            self.tabs.append(
                (who, case := Case.objects.get(pk=case_id), case.subject.version, self.shown(case))
            )

    def shown(self, case):
        case = fresh(case)
        lines = case.lines.values_list("pk", "current")
        return case.is_open, case.escalated, case.kind, set(lines)

    @precondition(lambda self: self.tabs)
    @rule(which=ANY, verdict=VERDICTS, copies=st.booleans())
    @may_be_refused
    def decide_in_a_tab(self, which, verdict, copies):
        who, case, version, shown = pick(self.tabs, which)
        member, now = self.members[who], self.shown(case)
        if case.sanction:
            decide_appeal(member, case.sanction, version, verdict, "Because")
        else:
            wave = {
                id: v for one in variants(fresh(case.comment), member) for id, v in one.seen.items()
            }
            decide(
                member,
                {case.comment_id: version},
                verdict,
                wave=wave,
                message="Because",
                removes_copies=copies,
            )
        # A case may go away unseen, as when its report is withdrawn. Nothing else may change.
        assert now == shown or not now[0]

    @precondition(lambda self: self.tabs)
    @rule(which=ANY)
    @may_be_refused
    def escalate_in_a_tab(self, which):
        who, case, version, _ = pick(self.tabs, which)
        escalate(self.members[who], case.pk, version, "Look")

    @rule(who=MEMBERS, which=st.sets(ANY, min_size=1, max_size=3), verdict=VERDICTS)
    @may_be_refused
    def decide_in_the_list(self, who, which, verdict):
        if comments := list(self.comments()):
            decide(
                self.members[who],
                seen(*(pick(comments, i) for i in which)),
                verdict,
                message="Because",
            )

    @rule(which=ANY)
    @may_be_refused
    def take_back(self, which):
        if made := pick(
            self.community.decisions.filter(by__isnull=False, with_wave=False).order_by("pk"), which
        ):
            undo(self.members[made.by.username], made.batch)

    @rule(who=MEMBERS, which=ANY)
    @may_be_refused
    def overturn(self, who, which):
        standing = self.community.decisions.filter(lead=None, comment__decision=F("pk")).order_by(
            "pk"
        )
        if made := pick(standing, which):
            reverse(self.members[who], made, made.comment.version)

    @precondition(lambda self: self.links)
    @rule(which=ANY)
    def appeal(self, which):
        if links := [link for link in self.links if "Send appeal" in self.client.get(link).text]:
            page = self.client.post(pick(links, which), {"text": "Please"}, follow=True)
            assert "Your appeal is waiting" in page.text

    @rule(who=MEMBERS, name=PEOPLE, kind=st.sampled_from(Sanction.Kind), clears=st.booleans())
    @may_be_refused
    def punish(self, who, name, kind, clears):
        if author := self.community.authors.filter(external_id=name).first():
            sanction(self.members[who], author, kind, "Because", days=1, clears=clears)
            if kind == Sanction.Kind.REMOVE_ALL:
                assert not author.comments.filter(
                    is_live=True, status__in=["pending", "visible", "held"]
                )

    @rule(who=MEMBERS, which=ANY)
    @may_be_refused
    def lift(self, who, which):
        if made := pick(self.community.sanctions.order_by("pk"), which):
            undo_sanction(self.members[who], made)

    @precondition(lambda self: len(self.told) > 5)
    @rule(name=PEOPLE)
    def erase(self, name):
        erase_author(self.community, name)

    @rule(minutes=st.sampled_from([0, 5, 5, 2 * 24 * 60, 190 * 24 * 60]))
    def wait(self, minutes):
        today = timezone.localdate()
        figures = transparency(self.community, today, today)
        self.ahead += timedelta(minutes=minutes)
        if timezone.localdate() > today:
            self.past[today] = figures
        score_all()
        end_sanctions()
        apply_retention()
        score_all()
        assert all(
            comment.open_case
            for comment in self.comments().filter(status="held", current__state="stored")
        )
        assert not self.comments().filter(status="pending", current__state="stored")

    @invariant()
    def the_feed_only_grows_and_replays_to_each_status(self):
        replayed = {}
        for event in feed(self.community, 0, sanctions=True):
            told = event_answer(event)
            lasting = {
                name: told.get(name) for name in ("kind", "comment", "status", "verdict", "author")
            }
            assert event.number in self.told or event.number > max(self.told, default=0)
            assert self.told.setdefault(event.number, lasting) == lasting
            if link := told["statement_url"]:
                self.links.setdefault(link, event.sanction or event.comment)
            if event.comment:
                replayed[event.comment_id] = told["status"]
                assert link or told["status"] != "removed"
        for comment in self.comments():
            if not comment.is_live:
                assert comment.pk not in replayed
            elif comment.pk in replayed:
                assert replayed[comment.pk] == comment.status
            else:
                assert comment.is_shown

    @invariant()
    def the_policy_overrules_nobody(self):
        for automatic in self.community.decisions.filter(by=None):
            assert self.community.remove_threshold or automatic.hit or automatic.copy_of
            earlier = automatic.comment.decisions.standing(automatic.created_at).exclude(by=None)
            assert not earlier.filter(revision=automatic.revision)

    @invariant()
    def each_link_tells_the_truth(self):
        for link, about in self.links.items():
            page = self.client.get(link)
            assert page.status_code == 200
            about = fresh(about)
            subject = about.comment if isinstance(about, Report) else about
            if "appeal is waiting" in page.text:
                assert subject.open_case.kind == "appeal"
            if isinstance(about, Sanction):
                assert ("has since been reversed" in page.text) == bool(about.undone_at)
            elif isinstance(about, Comment) and about.status != "deleted":
                assert ("Your comment was removed" in page.text) == (about.status == "removed")
            elif "The moderators have your report" in page.text:
                assert subject.open_case
            elif "The comment stays" in page.text:
                assert subject.is_shown
            elif "The comment was removed" in page.text and " since" not in page.text:
                assert (subject.status, subject.is_live) == ("removed", True)

    @invariant()
    def whatever_waits_has_a_case_that_someone_can_be_given(self):
        waiting = Appeal.objects.waiting()
        assert all((one.comment or one.sanction).open_case.kind == "appeal" for one in waiting)
        for case in open_cases(self.community):
            assert case.subject.open_case == case
            assert (case.kind == "appeal") == Appeal.objects.on(case).exists()
            assert not all(why_not_theirs(member, case) for member in self.members.values())

    @invariant()
    def each_revision_has_one_label_at_most_and_none_is_overturned(self):
        labels = list(standing_labels(self.community))
        assert len(labels) == len({label.revision_id for label in labels})
        for label in labels:
            assert label.revision.text
            if made := label.decision:
                read = made.comment.decisions.standing().filter(
                    revision=made.revision, with_wave=False
                )
                assert label.value == (read.latest("pk").verdict == "remove")

    @invariant()
    def each_figure_equals_a_recount(self):
        counts = Counter()
        for name, count in self.community.tallies.values_list("name", "count"):
            counts[name] += count
        live = [d for d in self.community.decisions.order_by("pk") if d.is_live and not d.undone_at]
        last = {decision.revision_id: decision.verdict for decision in live}
        flags = [d for d in live if d.case and d.case.cause in ("model", "lines")]
        assert counts["arrived"] == self.arrived
        assert counts["waiting"] == counts["opened"] - counts["closed"] == len(self.forum.queue())
        assert counts["kept"] == sum(d.verdict == "keep" for d in live)
        assert counts["removed"] == sum(d.verdict == "remove" and bool(d.by_id) for d in live)
        assert counts["removed by policy"] == sum(not d.by_id for d in live)
        assert counts["flag kept"] + counts["flag removed"] == len(flags)
        if not any(d.revision_id != d.comment.current_id for d in flags):
            assert counts["flag kept"] == sum(last[d.revision_id] == "keep" for d in flags)

    @invariant()
    def past_periods_do_not_change(self):
        for day, figures in self.past.items():
            assert transparency(self.community, day, day) == figures


@pytest.mark.slow
def test_whatever_happens_the_record_keeps_its_promises(db):
    walks = int(os.environ.get("TEST_WALKS", 15))
    run_state_machine_as_test(Record, settings=settings(max_examples=walks, stateful_step_count=40))
