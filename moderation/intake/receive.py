"""Store the comments that a platform sends: new ones, edits and repeats."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db.models import OuterRef, Subquery

from moderation.intake.accounts import account_of, has_words_to_score
from moderation.intake.authors import author_ids, update_profiles
from moderation.intake.edits import apply_edits, says
from moderation.intake.incoming import Details, Incoming, facts_of
from moderation.models import (
    Author,
    Comment,
    Community,
    Origin,
    Revision,
    ScoringJob,
    SearchEntry,
    Status,
)
from moderation.models.origin import LIVE, MAY_EDIT
from moderation.models.search import searchable
from moderation.record.change import Change, changing
from moderation.record.rows import insert, like
from moderation.record.scoring_jobs import ask_for_scores

# More than other bulk work, as a row is cheap and each commit also merges the search index.
_BATCH_SIZE = 500


def receive(
    community: Community, incoming: Iterable[Incoming], origin: Origin = Origin.API
) -> list[Comment]:
    """Store the comments, in small transactions, and return one for each id."""
    by_id = defaultdict(list)
    for sent in incoming:
        by_id[sent.id].append(sent)
    groups = list(by_id.values())
    comments = []
    for start in range(0, len(groups), _BATCH_SIZE):
        some = groups[start : start + _BATCH_SIZE]
        words = {group[-1].text: searchable(community.pk, group[-1].text) for group in some}
        with changing(community, bulk=len(groups) > 1) as change:
            comments += _store(change, some, origin, words)
    return comments


def receive_account(
    community: Community, author: str, profile: Mapping[str, Any]
) -> Comment | None:
    """Store what the platform says of an author, and return their account unless it is erased."""
    with changing(community) as change:
        id = author_ids(community, {author})[author]
        update_profiles([(id, profile)])
        return next(iter(_store_accounts(change, [id])), None)


def _store_accounts(change: Change, author_ids: Collection[int | None]) -> list[Comment]:
    """Have these authors' names and bios moderated, as they are now."""
    authors = Author.objects.filter(pk__in=list(filter(None, author_ids)), erased=False)
    groups = [[account_of(change.community, author)] for author in authors]
    return _store(change, groups, Origin.ACCOUNT) if groups else []


def revision_with_text(change: Change, comment: Comment, text: str, origin: Origin) -> Revision:
    """Find the comment's revision with this text. If it has none, keep the text on the side."""
    if says(comment, text):
        return comment.revision
    return comment.revisions.filter(text=text).last() or comment.revisions.create(
        text=text, origin=origin, received_at=change.now
    )


def _store(
    change: Change,
    groups: list[list[Incoming]],
    origin: Origin,
    words: Mapping[str, str] | None = None,
) -> list[Comment]:
    """Store each group, which is the texts sent under one id, in order."""
    known = change.community.comments.filter(external_id__in=[group[0].id for group in groups])
    comments = {
        c.external_id: c for c in change.load(known.select_related("current", "score", "case"))
    }
    new = _insert(change, [group[0] for group in groups if group[0].id not in comments], origin)
    fresh = [comment.revision for comment in new]
    comments |= {comment.external_id: comment for comment in new}

    if origin in MAY_EDIT:
        for group in groups:
            fresh += apply_edits(change, comments[group[0].id], group, origin)

    _update_details(
        change,
        [(comments[sent.id], sent.details) for group in groups for sent in group if sent.details],
    )
    SearchEntry.index({revision.comment for revision in fresh}, words)
    priority = ScoringJob.Priority.NEW if origin in LIVE else ScoringJob.Priority.AGAIN
    ask_for_scores(change.community, [revision.pk for revision in fresh], priority)
    if origin in MAY_EDIT and origin != Origin.ACCOUNT:
        named = (sent for group in groups for sent in group if has_words_to_score(sent))
        _store_accounts(change, {comments[sent.id].author_id for sent in named})
    return [comments[group[0].id] for group in groups]


def _update_details(change: Change, told: list[tuple[Comment, Details]]) -> None:
    """Update counts and profiles, which a repeat may bring without an edit."""
    told = [(comment, details) for comment, details in told if not comment.erased]
    for comment, details in told:
        for name in ("votes", "reposts"):
            if (count := getattr(details, name)) not in (None, getattr(comment, name)):
                setattr(comment, name, count)
                change.save(comment)
    update_profiles([(c.author_id, d.profile) for c, d in told if c.author_id and d.profile])


def _insert(change: Change, incoming: list[Incoming], origin: Origin) -> list[Comment]:
    if not incoming:
        return []
    mentioned = {name for sent in incoming if sent.details for name in sent.details.mentions}
    authors = author_ids(change.community, {s.author for s in incoming if s.author} | mentioned)
    new = Comment(
        community_id=change.community.pk,
        is_unverified=origin == Origin.UNVERIFIED,
        is_account=origin == Origin.ACCOUNT,
        is_live=origin in LIVE,
        status=Status.PENDING if origin in LIVE else Status.VISIBLE,
    )
    comments = insert(
        like(
            new,
            external_id=sent.id,
            author_id=authors.get(sent.author or ""),
            channel=sent.channel or "",
            thread=sent.thread or "",
            parent=sent.parent or "",
            created_at=sent.created_at or change.now,
            edited_at=sent.edited_at,
        )
        for sent in incoming
    )
    first = Revision(number=1, origin=origin, received_at=change.now)
    revisions = insert(
        like(
            first,
            **sent.content,
            comment_id=comment.pk,
            facts=facts_of(sent.details, authors, comment.created_at) if sent.details else None,
        )
        for comment, sent in zip(comments, incoming, strict=True)
    )
    # The database can find each one's revision, in far less time than Django takes to tell it.
    change.community.comments.filter(pk__gte=comments[0].pk).update(
        current=Subquery(Revision.objects.filter(comment=OuterRef("pk")).values("pk"))
    )
    for comment, revision in zip(comments, revisions, strict=True):
        comment.current, revision.comment = revision, comment
    if new.is_live and not new.is_account:
        for when, count in Counter(min(one.created_at, change.now) for one in comments).items():
            change.tally("arrived", count, when)
    return comments
