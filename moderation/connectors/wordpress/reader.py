"""Read a WordPress site's new, edited and past comments, and follow what its staff do."""

from moderation.connectors.base import subject_of
from moderation.connectors.markup import plain_text
from moderation.connectors.reading import (
    Json,
    deleted,
    incoming,
    person,
    read_pages,
    report,
)
from moderation.connectors.staff import decide_as_staff
from moderation.connectors.wordpress.client import APPROVED, ON_HOLD, PAGE, SPAM, TRASH, Client
from moderation.delivery.connector import Forbidden
from moderation.intake.authors import pseudonym
from moderation.intake.incoming import Incoming
from moderation.intake.receive import receive
from moderation.labels.importing import import_labels
from moderation.models import Comment, Delivery, PlatformState, Status, Verdict

_PAGES = 3
# The trash may hold anything, such as an author's second thoughts.
_PAST = {APPROVED: False, SPAM: True}
_STAFF = {APPROVED: Verdict.KEEP, SPAM: Verdict.REMOVE, TRASH: Verdict.REMOVE}


class Reader:
    def __init__(self, site: Client) -> None:
        self.site, self.connection = site, site.connection
        self.community, self.progress = self.connection.community, self.connection.progress

    def read(self) -> None:
        if not self.site.call("GET", "users/me")["capabilities"].get("moderate_comments"):
            raise Forbidden("That WordPress user may not moderate comments. Use an Editor.")
        newest = self.site.comments(order="desc")
        ids = [one["id"] for one in newest]
        # What is there when the site is connected is history.
        self.progress.setdefault("past_until", max(ids, default=0))
        self.progress.setdefault("seen", self.progress["past_until"])
        self._store(newest)
        for read_page in (lambda: self._missed(ids), self._past):
            read_pages(self.connection, read_page, _PAGES)
        read_pages(self.connection, self._known_again, 1)

    def _missed(self, newest: list[int]) -> bool:
        """Read the next of those that lie between the last one seen and the newest page."""
        first = self.progress["seen"] + 1
        between = range(first, min(newest, default=0) if len(newest) == PAGE else 0)[:PAGE]
        if between:
            self._store(self.site.comments(include=",".join(map(str, between))))
        self.progress["seen"] = between[-1] if between else max([*newest, first - 1])
        return bool(between)

    def _past(self) -> bool:
        if (offset := self.progress.get("past", 0)) is None:
            return False
        page = self.site.comments(order="asc", offset=offset)
        self._store([one for one in page if one["id"] <= self.progress["past_until"]])
        more = len(page) == PAGE and page[-1]["id"] < self.progress["past_until"]
        self.progress["past"] = offset + PAGE if more else None
        return more

    def _known_again(self) -> bool:
        """WordPress dates no edit. So read again those that wait, and all others in turn."""
        prefix = self.site.prefix
        stored = self.community.comments.filter(external_id__startswith=prefix)
        own = stored.exclude(status=Status.DELETED).values_list("pk", "external_id")
        waiting = self.community.cases.filter(closed_at=None).order_by("queue_rank")[:PAGE]
        in_turn = dict(own.filter(pk__gt=self.progress.get("again", 0)).order_by("pk")[:PAGE])
        for some in (dict(own.filter(pk__in=waiting.values("comment"))), in_turn):
            if ids := {id.removeprefix(prefix) for id in some.values()}:
                self._store(found := self.site.comments(include=",".join(ids)))
                missing = ids - {str(one["id"]) for one in found}
                deleted(
                    self.community, [prefix + id for id in missing if not self.site.comment(id)]
                )
        self.progress["again"] = max(in_turn) if len(in_turn) == PAGE else 0
        return False

    def _store(self, page: list[Json]) -> None:
        read = {sent.id: (one, sent) for one in reversed(page) if (sent := self._incoming(one))}
        stored = self.community.comments.filter(external_id__in=read)
        known = set(stored.values_list("external_id", flat=True))
        past = {
            id: (sent, _PAST.get(one["status"]))
            for id, (one, sent) in read.items()
            if id not in known and self._is_dealt_with(one)
        }
        import_labels(self.community, list(past.values()))
        receive(self.community, [sent for id, (_, sent) in read.items() if id not in past])
        comments = list(stored.filter(erased=False).select_related("decision"))
        states = self.connection.states.filter(comment__in=comments)
        before, first_seen = dict(states.values_list("comment", "facts")), []
        for comment in comments:
            status = read[comment.external_id][0]["status"]
            if comment.pk in before:
                self._follow(comment, status, before[comment.pk])
                continue
            state = {"subject": subject_of(comment), "facts": {"status": status}}
            first_seen.append(PlatformState(connection=self.connection, comment=comment, **state))
            if status == ON_HOLD and comment.is_shown:
                self._ask_for_a_look(comment)
        PlatformState.objects.bulk_create(first_seen)

    def _is_dealt_with(self, one: Json) -> bool:
        is_past = one["id"] <= self.progress["past_until"]
        return bool(one["status"] != ON_HOLD and (is_past or one["status"] != APPROVED))

    def _follow(self, comment: Comment, status: str, known: Json) -> None:
        if status in (known["status"], known.get("wanted")):
            return
        # A decision that is on its way there is the later one.
        on_its_way = self.connection.deliveries.filter(state=Delivery.State.WAITING)
        if on_its_way.filter(subject=subject_of(comment)).exists():
            return
        if status in _STAFF:
            decide_as_staff("WordPress", comment, _STAFF[status])
        elif status == ON_HOLD and comment.is_shown:
            self._ask_for_a_look(comment)
        self.site.remember(comment, status=status)

    def _ask_for_a_look(self, comment: Comment) -> None:
        reporter = person(f"{self.site.prefix}site", "WordPress")
        report(self.community, comment.external_id, reporter, note="It waits for approval there.")

    def _incoming(self, one: Json) -> Incoming | None:
        prefix, guest = self.site.prefix, one["author_email"].casefold() or one["author_name"]
        author = one["author"] or (guest and f"guest-{pseudonym(self.community, guest)}")
        about = person(f"{prefix}{author}", plain_text(one["author_name"]))
        return incoming(
            {
                "id": f"{prefix}{one['id']}",
                "text": plain_text(one["content"]["raw"]),
                # A spammer's link is often here, and the comment only praise.
                "author": about | {"bio": one["author_url"]} if author else None,
                "thread": f"{prefix}post-{one['post']}",
                "parent": f"{prefix}{one['parent']}" if one["parent"] else None,
                "url": one["link"],
                "created_at": f"{one['date_gmt']}Z",
            }
        )
