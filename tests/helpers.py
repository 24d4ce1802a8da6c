"""Short ways to make things happen, each through the real action."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from itertools import count
from unittest.mock import patch

from django.db import connection
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from moderation.cases.claims import claim_next
from moderation.cases.queue import open_cases
from moderation.connectors.worker import CONNECTORS
from moderation.delivery.deliver import work_on
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.labels.importing import import_labels
from moderation.labels.standing import training_labels
from moderation.models import Automation, Case, Community, Connection, PersonalToken, Verdict
from moderation.policy.automations import save_automation
from moderation.reports.file import file_report
from moderation.review.decide import decide
from moderation.scoring.worker import score_a_round
from moderation.web.private_links import private_link

FINE = "Thanks for the route description, the section about the ridge was very helpful on Sunday."
# Long and plain enough for the n-gram stage to clear.
CLEARED = " ".join([FINE] * 4)
RUDE = "You are a stupid idiot and everyone here hates you."
THREAT = "I will find you and I will kill you."
AT_RISK = "I can't do this any more. I am going to end my life tonight."
SPANISH = "Muchas gracias por la descripción de la ruta, me ayudó mucho el domingo."
SPOILER = "Spoiler: in the last chapter it turns out that the butler did it."
MARKUP = "<script>document.title='hacked'</script><img src=x onerror=alert(1)>{{ 7 }}'\""


class Forum:
    def __init__(self, community):
        self.community = community
        self._numbers = count(1)

    def send(self, text=FINE, id=None, **more):
        id = id or f"c{next(self._numbers)}"
        return receive(self.community, [Incoming(id, text, **more)])[0]

    def post(self, text=FINE, id=None, **more):
        """Send a comment, and return it once it is scored."""
        comment = self.send(text, id, **more)
        score_all()
        return fresh(comment)

    def post_many(self, texts, **more):
        sent = [Incoming(f"c{next(self._numbers)}", text, **more) for text in texts]
        ids = [comment.pk for comment in receive(self.community, sent)]
        score_all()
        return list(self.community.comments.filter(pk__in=ids).order_by("pk"))

    def edit(self, comment, text, **more):
        return self.post(text, comment.external_id, **more)

    def report(self, comment, reporter="rita", reason="abuse", **more):
        reason = self.community.reasons.get(slug=reason)
        return file_report(
            self.community, comment.external_id, reporter=reporter, reason=reason, **more
        )

    def reported(self, text=FINE, **more):
        """Post a comment that has a case whatever the model makes of it."""
        comment = self.post(text, **more)
        self.report(comment)
        return fresh(comment)

    def set(self, **policy):
        Community.objects.filter(pk=self.community.pk).update(**policy)
        self.community.refresh_from_db()

    def queue(self):
        return [case.comment for case in open_cases(self.community).order_by("queue_rank", "pk")]


def score_all():
    while score_a_round():
        pass


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def seen(*comments):
    return {comment.pk: comment.version for comment in comments}


def keep(member, comment):
    return decide(member, seen(fresh(comment)), Verdict.KEEP)[0]


def remove(member, comment, **more):
    return decide(member, seen(fresh(comment)), Verdict.REMOVE, **more)[0]


def work(member, judge, count=10_000):
    """Decide the cases that the desk would give, and return them. `judge` is given each text."""
    done = []
    while len(done) < count and (case_id := claim_next(member)):
        done.append(case := Case.objects.get(pk=case_id))
        (remove if judge(case.revision.text) else keep)(member, case.comment)
    return done


def automate(community, then, name="Test", trial=False, **when):
    then = [then] if isinstance(then, str) else then
    automation = Automation(name=name, when=when, then=then, is_trial=trial)
    save_automation(community, automation, None, by=None)
    return automation


def taught(community):
    return {label.text: label.value for label in training_labels(community)}


def teach(community, labels):
    import_labels(community, [(Incoming(text, text), label) for text, label in labels.items()])


def signed_in(member):
    client = Client()
    client.force_login(member.user, "django.contrib.auth.backends.ModelBackend")
    return client


def with_token(member):
    token = PersonalToken.issue(user=member.user, name="test")
    return APIClient(headers={"Authorization": f"Bearer {token}"})


@contextmanager
def later(**time):
    now = timezone.now
    with patch.object(timezone, "now", lambda: now() + timedelta(**time)):
        yield


def at_once(work, items):
    """Run `work` on each item in a thread, and a database connection, of its own."""

    def run(item):
        try:
            return work(item)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(run, items))


_WORDS = """
    apple river chain saddle window garden coffee ladder pencil yellow harbour winter castle
    button forest marble ticket violin basket candle desert engine feather guitar helmet island
    jacket kettle lemon meadow needle orange pillow rabbit silver tunnel valley wallet zipper
""".split()  # noqa: SIM905


def chatter(count, ending="", seed=0):
    """Make harmless texts, no two of which are near-duplicates."""
    rng = random.Random(seed)
    return [f"{' '.join(rng.sample(_WORDS, 8))} {ending}".strip() for _ in range(count)]


def spoiler_labels(count, seed=0):
    """A rule that no toxicity model knows: this community removes spoilers."""
    spoilers = chatter(count // 3, "spoiler the butler did it", seed)
    return dict.fromkeys(chatter(count - len(spoilers), seed=seed + 1), False) | dict.fromkeys(
        spoilers, True
    )


def deliver():
    """Do the delivery worker's work, in this thread."""
    for id, kind in Connection.objects.filter(kind__in=CONNECTORS).values_list("pk", "kind"):
        work_on(id, CONNECTORS[kind])


def events(platform, **query):
    """Return the whole event feed, as the platform reads it."""
    return platform.get("/api/v1/events", query).json()["results"]


def receipt_of(filed):
    """Return the receipt's link, given what `Forum.report` returned."""
    return private_link("receipt", filed[0].pk)
