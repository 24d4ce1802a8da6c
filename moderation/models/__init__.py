from moderation.models.appeal import Appeal
from moderation.models.case import Case, Note, Report, Skip
from moderation.models.comment import Author, Comment, Origin, Revision, Status
from moderation.models.community import Community, Member, Reason, Rule, User, WatchedPhrase
from moderation.models.connection import Connection, Delivery
from moderation.models.credential import ApiKey, PersonalToken, SignInLink
from moderation.models.decision import Decision, Label, Verdict
from moderation.models.event import Event, Outbox
from moderation.models.overview import Notice, Tally
from moderation.models.sanction import AuthorNote, Sanction, SanctionAppeal
from moderation.models.scoring import Fingerprint, Heartbeat, ModelVersion, Score, ScoringJob
from moderation.models.search import SearchEntry

__all__ = [
    "ApiKey",
    "Appeal",
    "Author",
    "AuthorNote",
    "Case",
    "Comment",
    "Community",
    "Connection",
    "Decision",
    "Delivery",
    "Event",
    "Fingerprint",
    "Heartbeat",
    "Label",
    "Member",
    "ModelVersion",
    "Note",
    "Notice",
    "Origin",
    "Outbox",
    "PersonalToken",
    "Reason",
    "Report",
    "Revision",
    "Rule",
    "Sanction",
    "SanctionAppeal",
    "Score",
    "ScoringJob",
    "SearchEntry",
    "SignInLink",
    "Skip",
    "Status",
    "Tally",
    "User",
    "Verdict",
    "WatchedPhrase",
]
