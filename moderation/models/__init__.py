from moderation.models.admin_log import LogEntry
from moderation.models.appeal import Appeal
from moderation.models.automation import Automation, Hit
from moderation.models.case import Case, Note, Skip
from moderation.models.comment import Author, Comment, Revision, Status
from moderation.models.community import Community, Reason, Rule, User
from moderation.models.connection import Connection, Delivery, PlatformState
from moderation.models.credential import ApiKey, PersonalToken, SignInLink
from moderation.models.decision import Decision, Verdict, Wording
from moderation.models.event import Event, Outbox
from moderation.models.evidence import Evidence
from moderation.models.label import Label
from moderation.models.member import Member
from moderation.models.notice import Notice
from moderation.models.origin import Origin
from moderation.models.report import Report
from moderation.models.rule import LearnedRule, RuleLabel
from moderation.models.sanction import AuthorNote, Sanction
from moderation.models.scoring import Fingerprint, Heartbeat, ModelVersion, Score, ScoringJob
from moderation.models.search import SearchEntry
from moderation.models.stored_file import FilePart
from moderation.models.submission import Submission
from moderation.models.tally import Tally
from moderation.models.team import Team, TeamMembership

__all__ = [
    "ApiKey",
    "Appeal",
    "Author",
    "AuthorNote",
    "Automation",
    "Case",
    "Comment",
    "Community",
    "Connection",
    "Decision",
    "Delivery",
    "Event",
    "Evidence",
    "FilePart",
    "Fingerprint",
    "Heartbeat",
    "Hit",
    "Label",
    "LearnedRule",
    "LogEntry",
    "Member",
    "ModelVersion",
    "Note",
    "Notice",
    "Origin",
    "Outbox",
    "PersonalToken",
    "PlatformState",
    "Reason",
    "Report",
    "Revision",
    "Rule",
    "RuleLabel",
    "Sanction",
    "Score",
    "ScoringJob",
    "SearchEntry",
    "SignInLink",
    "Skip",
    "Status",
    "Submission",
    "Tally",
    "Team",
    "TeamMembership",
    "User",
    "Verdict",
    "Wording",
]
