"""Replay a file through the real actions, with its labels in place of moderators."""

import random
import uuid
from itertools import islice

from annotate.training.runs import train_waiting
from annotate.training.schedule import schedule_training
from annotate.training.watch import watch_models
from moderation.accounts.members import add_member
from moderation.cases.claims import claim_next
from moderation.cases.queue import waiting_count
from moderation.communities.create import create_community
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.labels.importing import import_labels
from moderation.models import Comment, ScoringJob, Verdict
from moderation.review.decide import decide
from moderation.scoring.live_model import cascade_of
from moderation.scoring.worker import score_a_round

# Comments arrive this many at a time, whenever the backlog is gone.
ARRIVALS = 100


class Replay:
    """A community with default settings, and the periodic tasks that a site would run."""

    def __init__(self, rows, seed):
        random.seed(seed)
        rows = random.sample(rows, len(rows))
        self.truth = {row["id"]: row["label"] == "1" for row in rows}
        self.stream = (Incoming(row["id"], row["text"]) for row in rows)
        self.community = create_community(uuid.uuid4().hex)
        self.member = add_member(self.community, f"moderator-{self.community.slug}")
        self.member.community = self.community
        self.judged = 0

    def work_the_queue(self, until):
        """Decide what the desk gives, until there are this many decisions or no more comments."""
        while self.judged < until:
            if not waiting_count(self.community):
                if not receive(self.community, islice(self.stream, ARRIVALS)):
                    break
                self._score()
            elif case := claim_next(self.member):
                comment = Comment.objects.get(cases=case)
                verdict = Verdict.REMOVE if self.truth[comment.external_id] else Verdict.KEEP
                decide(self.member, {comment.pk: comment.version}, verdict)
                self.judged += 1
                self._learn()
        watch_models()

    def import_decisions(self, count):
        rows = [(sent, self.truth[sent.id]) for sent in islice(self.stream, count)]
        import_labels(self.community, rows)
        self._learn()

    def live_model(self):
        self.community.refresh_from_db()
        return cascade_of(self.community, self.community.live_model)

    def _learn(self):
        schedule_training()
        train_waiting()
        self._score()
        self.community.refresh_from_db()

    def _score(self):
        while ScoringJob.objects.exists() and score_a_round():
            pass
