"""Replay a file through the real actions, with its labels in place of a moderator."""

import random
import uuid
from itertools import islice

from annotate.labelling import jobs
from annotate.labelling.answers import answer, take_item
from annotate.labelling.spot_checks import draw_spot_checks
from annotate.training.runs import train_here
from moderation.accounts.members import add_member
from moderation.cases.claims import claim_next
from moderation.communities.create import create_community
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.models import Comment, Origin, ScoringJob, Verdict
from moderation.review.decide import decide
from moderation.scoring.live_model import cascade_of
from moderation.scoring.worker import score_a_round

HISTORY = 10_000


class Replay:
    def __init__(self, rows, seed):
        self.rng = random.Random(seed)
        rows = self.rng.sample(rows, len(rows))
        self.truth = {row["id"]: row["label"] == "1" for row in rows}
        self.stream = (Incoming(row["id"], row["text"]) for row in rows)
        self.community = create_community(uuid.uuid4().hex)
        self.member = add_member(self.community, "moderator")
        self.judged = 0
        self.flips = 0

    def work_the_queue(self, until):
        """Decide every case and spot check, under the default policy, as comments arrive."""
        while self.judged < until:
            if case := claim_next(self.member):
                comment = Comment.objects.get(cases=case)
                verdict = Verdict.REMOVE if self.judge(comment) else Verdict.KEEP
                decide(self.member, {comment.pk: comment.version}, verdict)
            elif item := take_item(self.member, None):
                answer(self.member, item, self.judge(item.revision.comment))
            elif receive(self.community, islice(self.stream, 200)):
                while score_a_round():
                    pass
                draw_spot_checks(self.rng)
            else:
                return

    def label_at_random(self, until):
        self.load_history()
        self._label(jobs.label_a_sample(self.community, until - self.judged, self.rng, name="job"))

    def teach_the_model(self, until):
        """Start from a random sample, which the gate needs, and then let the model pick."""
        if not self.judged:
            return self.label_at_random(until)
        self.label_at_random(self.judged + (until - self.judged) // 4)
        job = jobs.teach_the_model(self.community, until - self.judged, name="job")
        jobs.choose_items()
        return self._label(job)

    def train(self):
        """Return the candidate, if one was trained, and whether it went live."""
        run = train_here(self.community, "default")
        assert run.state != run.State.FAILED
        self.community.refresh_from_db()
        return run.version and cascade_of(
            self.community, run.version
        ), run.state == run.State.PROMOTED

    def load_history(self):
        if not self.community.comments.exists():
            receive(self.community, islice(self.stream, HISTORY), Origin.HISTORY)
            # Labelling needs no scores.
            ScoringJob.objects.all().delete()

    def _label(self, job):
        while item := take_item(self.member, job.pk):
            answer(self.member, item, self.judge(item.revision.comment))

    def judge(self, comment):
        self.judged += 1
        return self.truth[comment.external_id] != (self.rng.random() < self.flips)
